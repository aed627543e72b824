// RE2 takes time in proportion to a line's length, whatever the pattern is.
#include "pattern_search.hpp"

#include "lines.hpp"

namespace figures {
namespace {

using Groups = std::vector<re2::StringPiece>;

/// Returns the groups of the first match at or after `offset`, or none. The search for a match
/// alone is far faster, so it comes first.
Groups find(Pattern const& pattern, std::string_view line, std::size_t offset) {
  auto const& compiled = *pattern.compiled;
  if (offset > line.size() ||
      !compiled.Match(line, offset, line.size(), RE2::UNANCHORED, nullptr, 0))
    return {};
  Groups groups(1 + compiled.NumberOfCapturingGroups());
  compiled.Match(line, offset, line.size(), RE2::UNANCHORED, groups.data(),
                 static_cast<int>(groups.size()));
  return groups;
}

void add_groups(Pattern const& pattern, Groups const& groups, Sighting& sighting) {
  for (auto const index : pattern.names) sighting.name_parts.emplace_back(groups[index]);
  if (pattern.unit != 0 && (!groups[pattern.unit].empty() || sighting.rule->unit.empty()))
    sighting.unit = std::string(groups[pattern.unit]);
}

/// Returns whether the value is only a piece of a number, as [\d.]+ finds 234.5 in 1,234.5. A
/// pattern that has matched a comma on purpose is taken at its word, as it may be reading CSV.
bool is_cut(Pattern const& pattern, std::string_view line, Groups const& groups) {
  static RE2 const goes_before(R"((?:\d[.,'\x{A0}\x{202F}]|\d[eE][+-]?|(?:^|\s)-)$)");
  static RE2 const goes_on(R"(^(?:[.,'\x{A0}\x{202F}]|[eE][+-]?)\d)");
  static RE2 const prefix(R"(^[kKMGT]i?\b)");
  static RE2 const starts_with_digit(R"(^[.,]?\d)");
  constexpr std::size_t window = 4;
  auto const whole = groups[0];
  auto const value = groups[pattern.value];
  if (!RE2::PartialMatch(value, starts_with_digit)) return false;
  std::size_t const first = value.data() - line.data();
  auto const before = line.substr(first - std::min(first, window), std::min(first, window));
  auto const after = line.substr(first + value.size(), window);
  bool const may_mean_it = pattern.compiled->pattern().find(',') != std::string::npos;
  auto const is_digit = [](char c) { return c >= '0' && c <= '9'; };
  return (!before.empty() && is_digit(before.back())) || (!after.empty() && is_digit(after[0])) ||
         ((value.begin() == whole.begin() || !may_mean_it) &&
          RE2::PartialMatch(before, goes_before)) ||
         (value.end() == whole.end() && RE2::PartialMatch(after, prefix)) ||
         ((value.end() == whole.end() || !may_mean_it) && RE2::PartialMatch(after, goes_on));
}

}  // namespace

void PatternSearch::take(std::string_view line) {
  auto const blank = [&] { return Sighting{.rule = &rule_, .name_parts = {rule_.case_name}}; };
  if (rule_.heading) {
    if (auto const groups = find(*rule_.heading, line, 0); !groups.empty())
      add_groups(*rule_.heading, groups, heading_.emplace(blank()));
    if (!heading_) return;
  }
  auto const& pattern = rule_.match.value();
  for (auto groups = find(pattern, line, 0); !groups.empty();) {
    std::size_t const offset = groups[0].data() - line.data();
    auto sighting = heading_.value_or(blank());
    add_groups(pattern, groups, sighting);
    sighting.value = std::string(groups[pattern.value]);
    sighting.line = excerpt(line, offset);
    if (is_cut(pattern, line, groups))
      sighting.flaw = "is only a piece of a number; let the pattern take all of it, and its unit";
    sightings_.add(std::move(sighting));
    if (groups[0].empty()) return;
    groups = find(pattern, line, offset + groups[0].size());
  }
}

}  // namespace figures
