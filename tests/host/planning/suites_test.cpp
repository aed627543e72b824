// Tests `where`, globs, tags and limits for some machines.
#include <gmock/gmock.h>

#include "host/planning/made_up_plugins.hpp"
#include "planning/expectations.hpp"
#include "support/scratch_folder.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> planned_ids(std::string const& manifest, Selection const& selection = {}) {
  std::vector<std::string> ids;
  for (auto const& group : plan_of(manifest, selection).groups) {
    for (auto const& member : group.members) ids.push_back(member.id);
  }
  return ids;
}

std::string sorting_where(std::string const& expression) {
  return "benchmarks:\n- case: demo/sort\n  params: {size: [1, 2, 3, 4096]}\n  where: " +
         expression + "\n";
}

/// Returns the instances in short, as in "1q 1h" for both variants at size 1.
std::string kept_by(std::string const& expression) {
  std::vector<std::string> kept;
  for (auto const& group : plan_of(sorting_where(expression)).groups) {
    for (auto const& member : group.members)
      kept.push_back(to_text(member.params[0].second) + to_text(member.params[1].second)[0]);
  }
  return join(kept, " ");
}

TEST(Where, KeepsTheCombinationsThatMeetIt) {
  EXPECT_EQ(kept_by("size < 2"), "1q 1h");
  EXPECT_EQ(kept_by("size % 2 == 1 and how == \"heap\""), "1h 3h");
  EXPECT_EQ(kept_by("size == 4Ki && how != 'heap' || size*2-1 <= 1"), "1q 1h 4096q");
  EXPECT_EQ(kept_by("not size > 1 or size == 1_0 - 7"), "1q 1h 3q 3h");
  EXPECT_EQ(kept_by("'!(size >= 2) == true'"), "1q 1h");
  EXPECT_EQ(kept_by("size / 2 == 15e-1"), "3q 3h");
  EXPECT_EQ(kept_by("-size<-3"), "4096q 4096h");
  EXPECT_EQ(kept_by("['log2(size) == floor(log2(size))', 'max(size, 2) == 2']"), "1q 1h 2q 2h");
  EXPECT_EQ(kept_by(">\n    size > 3 and\n    how == 'quick'"), "4096q");
}

std::string defining(std::string const& rest) {
  return "plugins:\n- source: k.cpp\n  " + rest + "\n";
}

TEST(Defines, ListsAndRangesAreCombinedAndTheRestIsFixed) {
  Diagnostics diagnostics;
  auto const manifest = manifest_of(
      defining("defines: {A: {from: 1, to: 4, times: 2}, B: [float, 010, float], C: 3}\n"
               "  where: [A < C, B == 'float' or A == 1]"),
      diagnostics);
  diagnostics.raise_if_any();
  auto const& entry = manifest.plugins.at(0);
  EXPECT_EQ(name_suffix(entry.options.defines), "+C=3");
  std::vector<std::string> names;
  std::ranges::transform(entry.configurations, std::back_inserter(names), name_suffix);
  EXPECT_THAT(names, ElementsAre("+A=1+B=float", "+A=1+B=010", "+A=2+B=float"));
}

TEST(Defines, AMistakeIsShownWithItsLineAndColumn) {
  std::string const wide = "{from: 1, to: 200, step: 1}";
  Named<std::string> const mistakes{
      {"defines: [A]", "3:12: expected a map"},
      {"defines: {A-B: 1}", "3:13: \"A-B\" is no macro's name"},
      {"defines: {A: []}", "3:16: expected at least one value for A"},
      {R"(defines: {A: "1\n#error"})", "3:16: a macro's value must be one line"},
      {"where: A > 1", "3:10: `where` chooses among `defines`"},
      {"defines: {AB: [1]}\n  where: AC > 1", "4:10: `defines` has no \"AC\""},
      {"defines: {L: [row, col]}\n  where: L != 'rwo'", "no macro here has the value \"rwo\""},
      {"defines: {A: [1]}\n  where: A > 1", "4:10: no combination of the defines meets this"},
      {"defines: {A: " + wide + ", B: " + wide + "}", "the limit of 10000 configurations"},
      {"defines: {A: " + wide + ", B: " + wide + ", C: " + wide + "}", "a million combinations"}};
  for (auto const& [text, message] : mistakes)
    EXPECT_THAT(error_of(defining(text)), HasSubstr(message)) << text;
}

TEST(Where, AMistakeIsShownWithItsLineAndColumn) {
  Named<std::string> const mistakes{
      {"size < sizes", "4:17: case demo/sort has no parameter \"sizes\"; did you mean \"size\"?"},
      {"size = 2", "4:15: did not expect \"=\" here; write == to compare"},
      {"1 < size < 3", "4:10: expected a number, found true or false; write a range as"},
      {"size + 1", "4:10: expected true or false, found a number"},
      {"how == 3", "4:17: this compares text with a number"},
      {"how < 'heap'", "4:10: expected a number, found text"},
      {"how == heap", "4:17: case demo/sort has no parameter \"heap\"; a text needs quotes"},
      {"how == 'haep'", "4:17: no parameter here has the value \"haep\"; did you mean \"heap\"?"},
      {"\"size > 1 and\"", "4:22: the expression ends too soon"},
      {"(size > 1", "4:10: a parenthesis is not closed"},
      {"size > 1)", "4:18: did not expect \")\""},
      {"size > 64k", "4:17: "},
      {"size > 1,000", "4:18: a comma cannot join conditions"},
      {"size size", "4:15: did not expect \"size\""},
      {"size & 1", "4:15: did not expect \"&\""},
      {">\n    size > 1 and\n    what == 1", "6:5: case demo/sort has no parameter \"what\""},
      {"size > 9000", "no instance matches \"demo/sort\" once `where` is applied"}};
  for (auto const& [expression, message] : mistakes)
    EXPECT_THAT(error_of(sorting_where(expression)), HasSubstr(message)) << expression;
}

TEST(Where, AppliesOnlyToTheCasesThatHaveItsParameters) {
  EXPECT_THAT(
      planned_ids("benchmarks: {case: demo/*, params: {size: 1}, where: 'how == \"heap\"'}"),
      ElementsAre("demo/sort/size:1/how:heap", "demo/scale/size:1/by:0.5/note:a"));
  EXPECT_THAT(planned_ids("benchmarks: {case: demo/scale, where: 'note == \"a\" and size > 10'}"),
              ElementsAre("demo/scale/size:20/by:0.5/note:a"));
  EXPECT_THAT(error_of("benchmarks: {case: demo/*, where: 'how == \"heap\" and by > 0'}"),
              HasSubstr("no selected case has all of these parameters"));
}

TEST(Where, MayChooseFromMoreCombinationsThanCanRun) {
  auto const square = [](std::string const& side) {
    auto const range = "{from: 1, to: " + side + ", step: 1}";
    return "benchmarks: {case: demo/scale, params: {size: " + range + ", by: " + range +
           "}, where: size * by == 1}";
  };
  EXPECT_THAT(planned_ids(square("1001")), ElementsAre("demo/scale/size:1/by:1/note:a"));
  EXPECT_THAT(error_of(square("4000")), HasSubstr("limit of ten million combinations"));
}

class FileGlobs : public testing::Test {
 protected:
  FileGlobs() {
    for (Path const name :
         {"a/x.txt", "a/y.txt", "a/.hidden.txt", "a/z.bin", "a/deep/w.txt", "b/x.txt"}) {
      create_directories((top / name).parent_path());
      write_file(top / name, "");
    }
  }

  std::string entry(std::string const& glob) const {
    return "{case: demo/scale, params: {size: 1, note: {glob: '" + (top / glob).string() + "'}}}";
  }

  std::vector<std::string> names_for(std::string const& glob) const {
    std::vector<std::string> names;
    for (auto const& group : plan_of("benchmarks: " + entry(glob)).groups) {
      auto const& instance = group.members.at(0);
      names.push_back(to_text(instance.params.back().second));
      EXPECT_TRUE(exists(Path(instance.paths.at(0).second)));
      EXPECT_TRUE(instance.paths.at(0).second.ends_with(names.back()));
    }
    return names;
  }

  ScratchFolder scratch;
  Path top = scratch.path();
};

TEST_F(FileGlobs, AFileIsNamedByItsPathFromTheFixedPart) {
  EXPECT_THAT(names_for("a/*.txt"), ElementsAre("x.txt", "y.txt"));
  EXPECT_THAT(names_for("*/x.txt"), ElementsAre("a/x.txt", "b/x.txt"));
  EXPECT_THAT(names_for("a/**/[w-x].tx?"), ElementsAre("deep/w.txt", "x.txt"));
  EXPECT_THAT(names_for("a/**"), ElementsAre("deep/w.txt", "x.txt", "y.txt", "z.bin"));
  EXPECT_THAT(names_for("*/"), ElementsAre("a", "b"));
}

TEST_F(FileGlobs, NoFileIsLostSilently) {
  EXPECT_THAT(error_of("benchmarks: " + entry("a/*.csv")),
              HasSubstr("no file matches \"*.csv\" in"));
  EXPECT_THAT(error_of("benchmarks: [" + entry("a/*.txt") + ", " + entry("b/*.txt") + "]"),
              HasSubstr("name them from a folder above both"));
  EXPECT_THAT(error_of("benchmarks: {case: demo/sort, params: {how: {glob: '*'}}}"),
              HasSubstr("the parameter how is no path"));
}

TEST(Tags, SelectEntriesAndCases) {
  auto const cases_with = [](TagChoice const& tags) {
    std::set<std::string> cases;
    for (auto const& group : plan_of("benchmarks: [{case: demo/*, tags: [pr, nightly]},"
                                     " {case: other/sort, tags: nightly}, other/scale]",
                                     {.tags = tags})
                                 .groups)
      cases.insert(group.members[0].case_name);
    return cases;
  };
  EXPECT_THAT(cases_with({{"pr"}}), ElementsAre("demo/scale", "demo/sort"));
  EXPECT_THAT(cases_with({{"real"}}), ElementsAre("demo/scale", "other/scale"));
  EXPECT_THAT(cases_with({{"nightly"}, {"real"}}), ElementsAre("demo/sort", "other/sort"));
  EXPECT_THAT(cases_with({{}, {"pr"}}), ElementsAre("other/scale", "other/sort"));
  EXPECT_THAT(error_of("benchmarks: {case: demo/*, tags: [a b]}"),
              HasSubstr("1:35: expected a tag"));
}

TEST(Manifest, KeysThatStartWithXHoldAnchors) {
  EXPECT_THAT(
      planned_ids("x-one: &one {size: 1, how: heap}\nbenchmarks: {case: demo/sort, params: *one}"),
      ElementsAre("demo/sort/size:1/how:heap"));
  EXPECT_THAT(error_of("benchmarks: {case: demo/sort, x-one: 1}"), HasSubstr("unknown key"));
}

TEST(Expect, AMachineGetsTheLimitsThatFitItAndThePlanStaysTheSame) {
  auto const plan = plan_of(R"(benchmarks: {case: demo/scale, params: {size: 1}, expect: [
      {max_time: 9s}, {when: {cpu: '*epyc*'}, max_time: 2s},
      {when: {cpu: ['*Xeon*', '*EPYC*'], host: 'ci-*'}, max_time: 1s}]})");
  auto const limit_on = [&](Context const& machine, bool has_fit) {
    auto settled = plan;
    EXPECT_EQ(settle_expectations(settled, machine).has_value(), !has_fit);
    return settled.groups[0].members[0].expect.max_time.value().count();
  };
  EXPECT_EQ(limit_on({.host = "desk", .cpu = "AMD EPYC 9654"}, true), 2);
  EXPECT_EQ(limit_on({.host = "ci-7", .cpu = "AMD EPYC 9654"}, true), 1);
  EXPECT_EQ(limit_on({.host = "desk", .cpu = "Intel Xeon"}, false), 9);
  EXPECT_NE(
      plan.digest,
      plan_of("benchmarks: {case: demo/scale, params: {size: 1}, expect: {max_time: 9s}}").digest);
  EXPECT_THAT(error_of("benchmarks: {case: demo/sort, expect: {when: {gpu: x}, max_time: 1s}}"),
              HasSubstr("unknown key \"gpu\""));
}

}  // namespace
}  // namespace benchdock::host
