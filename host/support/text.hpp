// Splits, joins and matches text, and finds structs by name.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace benchdock::host {

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::string join(std::vector<std::string> const& parts, std::string_view separator);

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts);

std::string first_line(std::string_view text);

/// Returns up to `count` lines from the end of the trimmed text.
std::vector<std::string> last_lines(std::string_view text, std::size_t count);

/// Returns a count with its noun, such as "1 worker" or "2 workers".
std::string count_of(std::size_t count, std::string_view noun);

/// Writes ascending numbers as ranges, such as "1-3,7".
std::string number_ranges(std::vector<std::int64_t> const& numbers);

/// Returns whether the glob matches the whole text. In a glob, `*` stands for any text.
bool glob_matches(std::string_view glob, std::string_view text);

/// Returns whether the glob could match some text that starts with `prefix`.
bool glob_could_extend(std::string_view glob, std::string_view prefix);

/// Returns the end of an error message about an unknown name: `; did you mean "x"?` if one of
/// `names` is close, or else a list of the names if there are only a few.
std::string suggest(std::string_view given, std::vector<std::string> const& names);

/// Returns the `name` member of each struct in the range.
template <class Range>
std::vector<std::string> names_of(Range const& range) {
  std::vector<std::string> names;
  names.reserve(std::size(range));
  for (auto const& item : range) names.emplace_back(item.name);
  return names;
}

/// Returns a pointer to the first struct whose `name` member equals `name`, or null.
template <class Range>
auto find_by_name(Range& range, std::string_view name) -> decltype(&*std::begin(range)) {
  for (auto& item : range) {
    if (item.name == name) return &item;
  }
  return nullptr;
}

}  // namespace benchdock::host
