// The plugins, ops, cases, manifests and CSV columns that came with a release are all still there.
#include "promises/release.hpp"

namespace product {
namespace {

/// Whether it names a plugin, a case or an implementation that only a build with CUDA has.
bool is_left_out_of_this_build(std::string const& name) {
  return !HAS_CUDA && (name == "cuda" || name.starts_with("gpu_limits"));
}

/// Calls `check` on each item of `kept` and the item of `current` that has the same name.
void for_each_by_name(Json const& kept, Json const& current,
                      std::function<void(Json const&, Json const&)> const& check) {
  for (auto const& before : kept) {
    std::string const name = before.at("name");
    if (is_left_out_of_this_build(name)) continue;
    SCOPED_TRACE(name);
    auto const now = std::find_if(current.begin(), current.end(),
                                  [&](Json const& item) { return item.at("name") == name; });
    if (now == current.end()) {
      ADD_FAILURE() << name << " has gone";
    } else {
      check(before, *now);
    }
  }
}

void expect_all_among(Json const& kept_names, Json const& current_names) {
  for (std::string const name : kept_names) {
    if (is_left_out_of_this_build(name)) continue;
    EXPECT_THAT(current_names.get<Words>(), testing::Contains(name));
  }
}

/// An op that is used as a function takes its arguments and gives its outputs in their declared
/// order, so new ones can only come last.
void expect_same_start(Json const& kept, Json const& current) {
  ASSERT_GE(current.size(), kept.size());
  for (std::size_t i = 0; i < kept.size(); ++i) {
    expect_same_fields(kept[i], current[i], kept[i].at("name"));
    EXPECT_EQ(current[i].at("name"), kept[i].at("name"));
  }
}

void expect_same_op(Json const& kept, Json const& current) {
  expect_same_fields(kept, current, "");
  expect_all_among(kept.at("implementations"), current.at("implementations"));
  expect_same_start(kept.at("outputs"), current.at("outputs"));
  expect_same_start(kept.at("arguments"), current.at("arguments"));
  for (std::size_t i = 0; i < current["arguments"].size(); ++i) {
    auto const& argument = current["arguments"][i];
    bool const was_required = i < kept["arguments"].size() && kept["arguments"][i]["required"];
    EXPECT_TRUE(was_required || !argument.at("required")) << argument << " is now required";
  }
}

/// The values that run by default, and those that run on request.
Json declared_values(Json const& parameter) {
  auto values = parameter.at("values");
  for (auto const& other : parameter.at("others")) values.push_back(other);
  return values;
}

void expect_same_parameter(Json const& kept, Json const& current) {
  expect_same_fields(kept, current, "");
  EXPECT_EQ(current.at("variants"), kept.at("variants"));
  // A manifest may give any number, but only the declared text.
  if (kept.at("values").at(0).is_string())
    expect_all_among(declared_values(kept), declared_values(current));
}

void expect_same_case(Json const& kept, Json const& current) {
  EXPECT_EQ(current.at("op"), kept.at("op"));
  for_each_by_name(kept.at("params"), current.at("params"), expect_same_parameter);
}

void expect_same_listing(Json const& kept, Json const& current) {
  for_each_by_name(
      kept.at("plugins"), current.at("plugins"),
      [](Json const& before, Json const& now) { expect_same_fields(before, now, ""); });
  for_each_by_name(kept.at("ops"), current.at("ops"), expect_same_op);
  for_each_by_name(kept.at("cases"), current.at("cases"), expect_same_case);
}

Words csv_columns(std::string const& text) {
  return split(text.substr(0, text.find_first_of("\r\n")), ',');
}

TEST_P(Release, EveryBundledNameAndEveryColumnIsStillThere) {
  for (auto const& line : command_lines("names")) {
    SCOPED_TRACE(line.kept_output);
    auto const finished = replay(line);
    if (line.kept_output.ends_with(".json")) {
      expect_same_listing(read_json(line.kept_output), finished.json());
    } else if (line.kept_output.ends_with(".csv")) {
      expect_all_among(csv_columns(read(line.kept_output)), csv_columns(finished.out));
    }
  }
}

}  // namespace
}  // namespace product
