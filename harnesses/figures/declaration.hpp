// The `figures` of a program, checked and ready to be looked for.
#pragma once

#include <re2/re2.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace figures {

/// A regular expression, with the groups that mean something here. An index of 0 is no group.
struct Pattern {
  /// Throws std::runtime_error if the syntax is wrong, or if a group has an unknown name.
  explicit Pattern(std::string const& text);

  std::unique_ptr<RE2> compiled;
  int value = 0;
  int unit = 0;
  std::vector<int> names;  // the parts of a case's name, in their order
};

/// One item of `figures`. docs/reference/figures.md says what each key means.
struct Rule {
  std::string place;  // in its YAML file
  std::optional<Pattern> match;
  std::optional<Pattern> heading;
  std::optional<std::vector<std::string>> json;  // the steps of its path
  std::string case_name;
  std::string value;
  std::string unit;
  std::string metric;  // empty for a time
  std::optional<bool> is_higher_better;
  char decimal_mark = 0;  // 0 if it is not declared
  bool is_optional = false;
  bool is_numbered = false;
};

/// Reads bd_printout.figures. Throws std::runtime_error, with a message that names the place.
std::vector<Rule> read_rules(std::string_view json);

/// Splits a JSON pointer, or takes any other text for the name of one field.
std::vector<std::string> steps_of(std::string const& path);

}  // namespace figures
