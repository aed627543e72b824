// A figure that cannot be read fails only its own case.
#include "sightings.hpp"

#include <cmath>

#include "lines.hpp"
#include "units.hpp"

namespace figures {
namespace {

using benchdock::harness::Figure;

/// The name of the case whose time has a rule that names none.
constexpr char const* lone_case = "main";

/// The spaces that align a table are no part of a name.
std::string joined(std::vector<std::string> parts) {
  static RE2 const edges(R"(^\s+|\s+$)");
  static RE2 const gap(R"(\s\s+)");
  std::string name;
  for (auto& part : parts) {
    RE2::GlobalReplace(&part, edges, "");
    RE2::GlobalReplace(&part, gap, " ");
    if (!part.empty()) name += (name.empty() ? "" : "/") + part;
  }
  return name;
}

Number number_of(Sighting const& seen, char likely_mark) {
  try {
    if (!seen.flaw.empty()) throw std::runtime_error(seen.flaw);
    auto const number = read_number(seen.value, seen.decimal_mark, likely_mark);
    if (seen.rule->metric.empty() && number.value <= 0)
      throw std::runtime_error("is not above zero, so it is no time or rate");
    return number;
  } catch (std::runtime_error const& error) {
    throw std::runtime_error('"' + excerpt(seen.value) + "\" " + error.what());
  }
}

void read_into(Figure& figure, Sighting const& seen, char likely_mark) {
  auto const& rule = *seen.rule;
  auto number = number_of(seen, likely_mark);
  auto const unit = seen.unit ? printed_unit(*seen.unit, rule.unit) : declared_unit(rule.unit);
  if (rule.metric.empty()) {
    number = as_time(number, unit);
    figure.bytes = unit.base == "B/s" ? 1 : -1;
    figure.items = unit.base == "items/s" ? 1 : -1;
  } else {
    number = {number.value * unit.factor, number.step * unit.factor};
    figure.unit = unit.base;
    figure.better =
        rule.is_higher_better.value_or(unit.is_rate()) ? BD_BETTER_HIGHER : BD_BETTER_LOWER;
  }
  if (!std::isfinite(number.value) || (rule.metric.empty() && number.value == 0))
    throw std::runtime_error("the number is out of range");
  figure.value = number.value;
  figure.step = number.step;
}

}  // namespace

void Sightings::add(Sighting sighting) {
  auto const& rule = *sighting.rule;
  rules_.insert(&rule);
  auto name = joined(std::move(sighting.name_parts));
  if (name.empty() && rule.metric.empty()) name = lone_case;
  if (name.size() > max_name_bytes) {
    throw std::runtime_error(rule.place + ": a case's name has over " +
                             std::to_string(max_name_bytes) + " bytes: " + excerpt(name));
  }
  auto const [latest, is_new] = latest_.try_emplace({name, rule.metric}, entries_.size());
  if (!is_new && !rule.is_numbered) {
    if (auto const& other = *entries_[latest->second].last.rule; &other != &rule) {
      throw std::runtime_error(rule.place + ": this figure and the one at " + other.place +
                               " are both for the case \"" + name +
                               "\"; give each its own `case` or `metric`");
    }
    entries_[latest->second].last = std::move(sighting);
    return;
  }
  if (entries_.size() == max_figures) {
    throw std::runtime_error(rule.place + ": one run has over " + std::to_string(max_figures) +
                             " figures, such as in this line: " + sighting.line);
  }
  auto const namesakes = is_new ? 0 : entries_[latest->second].namesakes + 1;
  latest->second = entries_.size();
  entries_.push_back({std::move(name), namesakes, std::move(sighting)});
}

std::vector<Figure> Sightings::figures() const {
  // A number such as 1,234.5 shows how the others of its rule are to be read.
  std::map<Rule const*, std::set<char>> marks;
  for (auto const& entry : entries_) {
    if (auto const mark = decimal_mark_of(entry.last.value)) marks[entry.last.rule].insert(mark);
  }
  std::vector<Figure> all;
  for (auto const& [name, namesakes, seen] : entries_) {
    auto& figure =
        all.emplace_back(Figure{.name = name, .namesakes = namesakes, .metric = seen.rule->metric});
    auto const& shown = marks[seen.rule];
    try {
      read_into(figure, seen, shown.size() == 1 ? *shown.begin() : '\0');
    } catch (std::runtime_error const& error) {
      figure.failure = error.what() + (". It printed: " + seen.line);
    }
  }
  return all;
}

}  // namespace figures
