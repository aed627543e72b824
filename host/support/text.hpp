// Cutting, joining and matching text.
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

/// Such as "1 worker" and "2 workers".
std::string count_of(std::size_t count, std::string_view noun);

/// Such as "1-3,7", from numbers that rise.
std::string number_ranges(std::vector<std::int64_t> const& numbers);

/// Whether the whole text matches; `*` stands for any text.
bool glob_matches(std::string_view glob, std::string_view text);

/// Whether some text that starts with `prefix` could match.
bool glob_could_extend(std::string_view glob, std::string_view prefix);

/// The end of an error message: `; did you mean "x"?` if one name is near, else the choices.
std::string suggest(std::string_view given, std::vector<std::string> const& names);

/// The names of a range of structs.
template <class Range>
std::vector<std::string> names_of(Range const& range) {
  std::vector<std::string> names;
  names.reserve(std::size(range));
  for (auto const& item : range) names.emplace_back(item.name);
  return names;
}

/// A pointer to the struct of that name, or null.
template <class Range>
auto find_by_name(Range& range, std::string_view name) -> decltype(&*std::begin(range)) {
  for (auto& item : range) {
    if (item.name == name) return &item;
  }
  return nullptr;
}

}  // namespace benchdock::host
