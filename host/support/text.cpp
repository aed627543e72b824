// Splits, joins and matches text, and suggests corrections for misspelt names.
#include "support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <numeric>

namespace benchdock::host {
namespace {

/// Counts the single-character edits that turn `a` into `b`. Swapping two neighbours is one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  auto above = row;
  auto two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  auto const first = text.find_first_not_of(space);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(space) - first + 1);
}

std::string lower(std::string_view text) {
  return boost::algorithm::to_lower_copy(std::string(text), std::locale::classic());
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; !text.empty() && start <= text.size();) {
    auto const end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string join(std::vector<std::string> const& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

std::string first_line(std::string_view text) {
  return std::string(text.substr(0, text.find('\n')));
}

std::vector<std::string> last_lines(std::string_view text, std::size_t count) {
  auto lines = split(trim(text), '\n');
  lines.erase(lines.begin(),
              lines.end() - static_cast<std::ptrdiff_t>(std::min(count, lines.size())));
  return lines;
}

std::string count_of(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string number_ranges(std::vector<std::int64_t> const& numbers) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    text += (first > 0 ? "," : "") + std::to_string(numbers[first]);
    if (last > first) text += "-" + std::to_string(numbers[last]);
  }
  return text;
}

bool glob_matches(std::string_view glob, std::string_view text) {
  auto star = glob.find('*');
  if (star == std::string_view::npos) return glob == text;
  if (!text.starts_with(glob.substr(0, star))) return false;
  text.remove_prefix(star);
  glob.remove_prefix(star + 1);
  // Each piece between two stars takes its earliest match, which leaves the most text for the rest.
  while ((star = glob.find('*')) != std::string_view::npos) {
    auto const position = text.find(glob.substr(0, star));
    if (position == std::string_view::npos) return false;
    text.remove_prefix(position + star);
    glob.remove_prefix(star + 1);
  }
  return text.ends_with(glob);
}

bool glob_could_extend(std::string_view glob, std::string_view prefix) {
  auto const head = glob.substr(0, glob.find('*'));
  return head.starts_with(prefix) || (head.size() < glob.size() && prefix.starts_with(head));
}

std::string suggest(std::string_view given, std::vector<std::string> const& names) {
  constexpr std::size_t max_compared_length = 200;
  constexpr std::size_t max_listed = 16;
  auto const wanted = lower(given.substr(0, max_compared_length));
  std::string const* nearest = nullptr;
  auto min_distance = std::max<std::size_t>(2, wanted.size() / 3) + 1;
  for (auto const& name : names) {
    auto const distance = edit_distance(wanted, lower(name.substr(0, max_compared_length)));
    if (distance < min_distance && distance < name.size()) {
      min_distance = distance;
      nearest = &name;
    }
  }
  if (nearest != nullptr) return "; did you mean \"" + *nearest + "\"?";
  if (names.empty() || names.size() > max_listed) return {};
  return "; the choices are " + join(names, ", ");
}

}  // namespace benchdock::host
