// Finds the releases, reads their command lines, and compares their JSON with the current one.
#include "promises/release.hpp"

#include <regex>
#include <set>
#include <sstream>

namespace product {
namespace {

#ifdef __x86_64__
constexpr bool is_x86_64 = true;
#else
constexpr bool is_x86_64 = false;
#endif

Words release_folders() {
  Words names;
  for (auto const& entry : std::filesystem::directory_iterator(TEST_DATA_DIR)) {
    std::string const name = entry.path().filename();
    if (name.starts_with("release_")) names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

/// GoogleTest allows no dots in the name of a test.
std::string test_name(testing::TestParamInfo<std::string> const& info) {
  auto name = info.param;
  std::ranges::replace(name, '.', '_');
  return name;
}

/// Whether the field's presence depends on the machine, on the build or on what advice is given.
bool may_be_missing(std::string const& key, Json const& parent) {
  static std::set<std::string> const keys{"cycles", "instructions", "governor", "warnings"};
  bool const is_advice = key == "message" && parent.contains("verdict");
  bool const cannot_be_counted = HAS_SANITIZER && key.starts_with("alloc");
  return keys.contains(key) || is_advice || cannot_be_counted;
}

}  // namespace

INSTANTIATE_TEST_SUITE_P(Promises, Release, testing::ValuesIn(release_folders()), test_name);

Release::Release() {
  copy(Path(TEST_DATA_DIR) / GetParam(), folder(), std::filesystem::copy_options::recursive);
  place_plugin("frozen", "baseline");
  place_plugin("recompiled", "candidate");
}

void Release::place_plugin(std::string const& build, std::string const& side) const {
  write(side + "/released.so", read_text(test_plugin(GetParam() + "_" + build)));
}

std::vector<CommandLine> Release::command_lines(std::string const& name) const {
  auto const joined =
      std::regex_replace(read("commands/" + name + ".txt"), std::regex(R"(\\\n)"), " ");
  std::vector<CommandLine> lines;
  for (auto const& text : split(joined, '\n')) {
    auto const words = split(text.substr(0, text.find('#')), ' ');
    if (words.empty() || (!HAS_CUDA && text.ends_with("# needs CUDA")) ||
        (!is_x86_64 && text.ends_with("# needs x86-64")))
      continue;
    auto const arrow = std::ranges::find(words, ">");
    lines.push_back({.exit_code = std::stoi(words[0]),
                     .arguments = {words.begin() + 1, arrow},
                     .kept_output = arrow == words.end() ? "" : words.back()});
  }
  EXPECT_FALSE(lines.empty()) << "commands/" << name << ".txt has no commands";
  return lines;
}

Finished Release::replay(CommandLine const& line) const {
  if (line.arguments[0].starts_with("./")) return execute(line.arguments, line.exit_code);
  // This is the changelog's step for a script that needs the ratio of every probe.
  auto arguments = line.arguments;
  if (arguments[0] == "bisect") arguments.insert(arguments.begin() + 1, "--measure=all");
  return benchdock(arguments, line.exit_code, {"XDG_CACHE_HOME=" + folder().string()});
}

Words split(std::string const& text, char separator) {
  Words words;
  std::istringstream stream(text);
  for (std::string word; std::getline(stream, word, separator);) {
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

void expect_same_values(Json const& kept, Json const& current, std::string const& place) {
  if (kept.is_object()) {
    for (auto const& [key, value] : kept.items()) {
      if (current.contains(key)) {
        expect_same_values(value, current[key], place + "/" + key);
      } else {
        ADD_FAILURE() << place << " has lost the field " << key;
      }
    }
  } else if (kept.is_array() && current.is_array() && kept.size() == current.size()) {
    for (std::size_t i = 0; i < kept.size(); ++i)
      expect_same_values(kept[i], current[i], place + "/" + std::to_string(i));
  } else if (kept.is_number_float() && current.is_number()) {
    // Means and rates are computed again, and may be rounded differently.
    double const expected = kept;
    EXPECT_NEAR(current.get<double>(), expected, 1e-9 * std::abs(expected)) << place;
  } else {
    EXPECT_EQ(current, kept) << place;
  }
}

void expect_same_fields(Json const& kept, Json const& current, std::string const& place) {
  // Null stands for a number that is not finite, such as the end of an interval from one worker.
  if (kept.is_null() || (kept.is_number() && current.is_null())) return;
  ASSERT_STREQ(current.type_name(), kept.type_name()) << place;
  if (kept.is_object()) {
    for (auto const& [key, value] : kept.items()) {
      if (current.contains(key)) {
        expect_same_fields(value, current[key], place + "/" + key);
      } else {
        EXPECT_TRUE(may_be_missing(key, kept)) << place << " has lost the field " << key;
      }
    }
  } else if (kept.is_array()) {
    // The lengths of lists such as the samples and the caches vary between runs and machines.
    for (std::size_t i = 0; i < std::min(kept.size(), current.size()); ++i)
      expect_same_fields(kept[i], current[i], place + "/" + std::to_string(i));
  }
}

}  // namespace product
