// The plugins on streams and functions, through the real program.
#include <cstring>

#include "support/product.hpp"

namespace {

using namespace product;
using testing::HasSubstr;
using Numbers = std::vector<std::int64_t>;

struct Streams : ProductTest {
  Json call(Words words) const {
    words.insert(words.begin(), "call");
    return benchdock(words).json();
  }

  std::string refusal(Words words, int code = 1) const {
    words.insert(words.begin(), "call");
    return benchdock(words, code).err;
  }

  Json check_stranger(std::string const& filter, int code = 0) const {
    benchdock(
        {"check", "--plugin", test_plugin("stranger"), "--filter", filter, "--out", "out.json"},
        code);
    return Json::parse(read("out.json"));
  }

  /// A .npy file of int64.
  void save(std::string const& name, std::string const& shape, Numbers const& numbers) const {
    auto header = "{'descr': '<i8', 'fortran_order': False, 'shape': " + shape + "}";
    header.resize(117, ' ');
    write(name, std::string("\x93NUMPY\1\0\x76\0", 10) + header + "\n" +
                    std::string(reinterpret_cast<char const*>(numbers.data()), 8 * numbers.size()));
  }

  Numbers load(std::string const& name) const {
    auto const bytes = read(name);
    auto const data = bytes.substr(bytes.find('\n', 10) + 1);
    Numbers numbers(data.size() / 8);
    std::memcpy(numbers.data(), data.data(), data.size());
    return numbers;
  }

  /// 9000 labels in the shares 6 : 2 : 1, and two features for each: its row, and minus that.
  void save_labelled_rows() const {
    Numbers labels;
    Numbers features;
    for (std::int64_t row = 0; row < 9000; ++row) {
      labels.push_back(label_of(row));
      features.insert(features.end(), {row, -row});
    }
    save("labels.npy", "(9000,)", labels);
    save("features.npy", "(9000, 2)", features);
  }

  static std::int64_t label_of(std::int64_t row) {
    return std::max<std::int64_t>(row % 9 / 2 - 2, 0);
  }
};

char const* const resample = "resampling.rejection_resample";

TEST_F(Streams, AUsersLabelsAreRebalanced) {
  save_labelled_rows();
  benchdock({"call", resample, "input=labels.npy", "target=[1,1,1]", "--out", "classes=c.npy",
             "--out", "elements=e.npy"});
  auto const classes = load("c.npy");
  EXPECT_EQ(classes, load("e.npy"));
  for (int const label : {0, 1, 2}) EXPECT_NEAR(std::ranges::count(classes, label), 1000, 150);
}

TEST_F(Streams, ASecondTensorTravelsWithTheLabels) {
  save_labelled_rows();
  Words words{resample,
              "input=[labels.npy,features.npy]",
              "target=[1,1,1]",
              "initial=[6,2,1]",
              "mode=mixed",
              "--take",
              "50"};
  auto const pairs = call(words);
  ASSERT_EQ(pairs["elements.1"].size(), 50);
  EXPECT_EQ(pairs["classes"], pairs["elements.0"]);
  for (int i = 0; i < 50; ++i) {
    std::int64_t const row = pairs["elements.1"][i][0];
    EXPECT_EQ(pairs["elements.1"][i][1], -row);
    EXPECT_EQ(pairs["classes"][i], label_of(row));
  }
  words.insert(words.end(), {"--out", "elements=e.npy"});
  EXPECT_THAT(refusal(words, 2), HasSubstr("one of classes, elements.0, elements.1"));
  words.back() = "elements.1=e.npy";
  words.insert(words.begin(), "call");
  benchdock(words);
  EXPECT_THAT(read("e.npy"), HasSubstr("(50, 2)"));
}

TEST_F(Streams, AnOpGivesTheClassAndAnEmptyInputIsValid) {
  EXPECT_EQ(call({resample, "input=[-1,0,1,0]", "class_of=control_flow.square", "target=[0,1]"}),
            R"({"classes": [1, 1], "elements": [-1, 1]})"_json);
  save("empty.npy", "(0,)", {});
  EXPECT_EQ(call({resample, "input=empty.npy", "target=[1]"}),
            R"({"classes": [], "elements": []})"_json);
}

TEST_F(Streams, RefusalsNameTheOpAndTheArgument) {
  save("two.npy", "(2,)", {0, 1});
  save("one.npy", "(1,)", {0});
  std::pair<Words, char const*> const rows[] = {
      {{resample, "input=[0]", "target=[1,-1]"},
       "rejection_resample: target[1]: expected a finite weight"},
      {{resample, "input=[0]", "target=[[1]]"}, "target: expected one weight for each class"},
      {{resample, "input=[0,5]", "target=[1,1]"},
       "rejection_resample: input element 1: expected a class from 0 to 1, got 5"},
      {{resample, "input=[0]", "target=[1]", "mode=both"}, "mode: expected single or mixed"},
      {{resample, "input=3", "target=[1]"}, "input: expected a stream, got 3"},
      {{resample, "input=[two.npy,one.npy]", "target=[1]"},
       "input: tensor 1: expected a first axis of 2"},
      {{"choose_fastest.branch", "input=[1]", "branches=[]"},
       "branch: branches: expected at least one"},
      {{"choose_fastest.branch", "input=[1]", "branches=control_flow.tanh"},
       "branches[0]: control_flow.tanh"},
      {{"choose_fastest.branch", "input=[1]", "branches=control_flow.square", "policy=never"},
       "policy: expected adaptive or once"},
      {{"choose_fastest.stream", "inputs=[two.npy,one.npy]"}, "inputs[1]: expected the length 2"},
      {{"control_flow.map_fn", "fn=control_flow.sqare", "elements=[1]"},
       "did you mean \"control_flow.square\""},
      {{"control_flow.map_fn", "fn=control_flow.square", "elements=1"},
       "map_fn: elements[0]: expected a first axis"},
      {{"control_flow.map_fn", "fn=control_flow.add", "elements=[two.npy,one.npy]"},
       "elements[1]: expected a first axis of 2"},
      {{"control_flow.map_fn", "fn=control_flow.square", "elements=[two.npy,two.npy]"},
       "fn: control_flow.square takes 1 argument, and was given 2"},
      {{"control_flow.map_fn", "fn=control_flow.square", "elements=[1]", "parallel_iterations=0"},
       "parallel_iterations: expected at least 1"},
      {{"control_flow.while_loop", "cond=control_flow.less", "body=control_flow.add",
        "values=[1,2]"},
       "body: expected the results [int64, int64], got [int64]"},
      {{"control_flow.cond", "predicate=[true]", "if_true=control_flow.square",
        "if_false=control_flow.square"},
       "predicate: expected a bool scalar, got bool(1)"},
      {{"control_flow.switch_case", "index=[0]", "branches=control_flow.square"},
       "index: expected an integer scalar"},
      {{"control_flow.cast", "x=1", "dtype=int"}, "dtype: expected a name such as"}};
  for (auto const& [words, message] : rows) EXPECT_THAT(refusal(words), HasSubstr(message));
}

TEST_F(Streams, AnOpIsABranchOnEachElement) {
  EXPECT_EQ(call({"choose_fastest.branch", "input=[[1,2],[3,4],[5,6]]",
                  "branches=[control_flow.square,control_flow.square]", "elements_per_branch=1"}),
            R"({"output": [[1, 4], [9, 16], [25, 36]]})"_json);
  EXPECT_EQ(
      call({"choose_fastest.stream", "inputs=[[1,2,3],[1,2,3]]", "experiments=1", "--take", "2"}),
      R"({"output": [1, 2]})"_json);
}

TEST_F(Streams, AnOpIsMappedOverAFile) {
  save("x.npy", "(2, 3)", {1, 2, 3, 4, 5, 6});
  Words const square{"control_flow.map_fn", "fn=control_flow.square", "elements=x.npy"};
  EXPECT_EQ(call(square), R"({"mapped": [[1, 4, 9], [16, 25, 36]]})"_json);
  EXPECT_EQ(call({"control_flow.map_fn", "fn=control_flow.add", "elements=[x.npy,[10,20]]"}),
            R"({"mapped": [[11, 12, 13], [24, 25, 26]]})"_json);
  save("x.npy", "(0, 3)", {});
  benchdock({"call", square[0], square[1], square[2], "--out", "y.npy"});
  EXPECT_THAT(read("y.npy"), HasSubstr("(0, 3)"));
}

TEST_F(Streams, TheSmallOpsAreCalledByName) {
  std::pair<Words, Json> const rows[] = {
      {{"control_flow.identity", "x=[1,2]"}, {1, 2}},
      {{"control_flow.add", "x=[[1],[2]]", "y=[10,20]"}, {{11, 21}, {12, 22}}},
      {{"control_flow.multiply", "x=[1.5,2]", "y=2.0"}, {3.0, 4.0}},
      {{"control_flow.less", "x=[1,3]", "y=2"}, {true, false}},
      {{"control_flow.transpose", "x=[[1,2],[3,4]]"}, {{1, 3}, {2, 4}}},
      {{"control_flow.tanh", "x=[0,inf]"}, {0.0, 1.0}},
      {{"control_flow.cast", "x=[-1.5,300]", "dtype=uint8"}, {0, 255}}};
  for (auto const& [words, result] : rows) EXPECT_EQ(call(words)["result"], result) << words[0];
}

TEST_F(Streams, OneWrittenInCIsReadAndAnEndlessOneNeedsTake) {
  Words words{"countdown.from", "--plugin", test_plugin("countdown"), "start=3"};
  EXPECT_EQ(call(words), R"({"count": [3, 2, 1]})"_json);
  words.back() = "start=-1";
  EXPECT_THAT(refusal(words, 2), HasSubstr("endless stream; say how many elements with --take N"));
  words.insert(words.end(), {"--take", "20000"});
  EXPECT_EQ(call(words)["count"].back(), -20000);
}

TEST_F(Streams, AStrangerPassesItsOwnStreamAndBranches) {
  auto const results = check_stranger("stranger/chooses");
  for (std::string const policy : {"adaptive", "once"}) {
    EXPECT_EQ(result_of(results, "stranger/chooses/policy:" + policy)["counters"]["chosen_branch"],
              1);
  }
}

TEST_F(Streams, AStrangerPassesItsOwnLambdasToEachImplementation) {
  auto const loops = check_stranger("stranger/loops")["results"];
  EXPECT_EQ(loops.size(), 4);
  for (auto const& result : loops)
    EXPECT_EQ(result["counters"], R"({"sum": 45, "limited_sum": 3})"_json);
  EXPECT_EQ(check_stranger("stranger/maps")["results"].size(), 2);
  EXPECT_EQ(check_stranger("stranger/branches")["results"][0]["status"], "ok");
  auto const failures = check_stranger("stranger/fails", 1)["results"];
  EXPECT_EQ(failures.size(), 4);
  for (auto const& result : failures) {
    EXPECT_THAT(result["message"].get<std::string>(),
                HasSubstr("control_flow.while_loop: body: the third is bad"));
  }
}

TEST_F(Streams, AStrangersResamplerIsJudgedByTheOpsRule) {
  auto const results = check_stranger("resampling/rebalance", 1);
  auto const of = [&](std::string const& impl) {
    auto const& result =
        result_of(results, "resampling/rebalance/outputs:1000/optimize:false/impl:" + impl);
    return result["status"].get<std::string>() + ": " + result["message"].get<std::string>();
  };
  EXPECT_EQ(of("reference"), "ok: ");
  EXPECT_EQ(of("credit"), "ok: ");
  EXPECT_THAT(of("keeps_all"), testing::ContainsRegex("^wrong: .*expected about"));
  EXPECT_THAT(of("drops_half"), testing::ContainsRegex("^wrong: .*pairs: expected about"));
  EXPECT_THAT(of("wrong_class"), testing::ContainsRegex("^wrong: .*classes\\["));
}

TEST_F(Streams, EveryCaseAndOpPassesItsChecks) {
  for (std::string const plugin : {"resampling", "choose_fastest", "control_flow"}) {
    auto const file = program().parent_path() / "../lib/benchdock/plugins" / (plugin + ".so");
    benchdock({"validate", file});
    benchdock({"check", source_folder() / "manifests" / (plugin + ".yaml")});
  }
}

TEST_F(Streams, ACaseThatNeedsMoreMemoryThanThereIsIsSkipped) {
  benchdock(
      {"check", "--filter", "control_flow/parallel", "--set", "columns=1e13", "--out", "out.json"});
  auto const result = Json::parse(read("out.json"))["results"][0];
  EXPECT_EQ(result["status"], "skipped");
  EXPECT_THAT(result["message"].get<std::string>(), HasSubstr("memory"));
}

}  // namespace
