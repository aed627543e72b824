// The manifest's reader has checked which keys go together. What is left needs RE2, or the units.
#include "declaration.hpp"

#include <nlohmann/json.hpp>

#include "units.hpp"

namespace figures {
namespace {

void check_groups(Rule const& rule) {
  if (rule.match && rule.match->value == 0)
    throw std::runtime_error(R"(the pattern needs a group for the number, such as (?P<value>\S+))");
  if (rule.heading && rule.heading->value != 0)
    throw std::runtime_error("the group `value` belongs in `match`, not in `heading`");
}

/// In JSON, `unit` may be the name of a field, which only the output can tell.
void check_unit(Rule const& rule) {
  bool const is_printed =
      (rule.match && rule.match->unit != 0) || (rule.heading && rule.heading->unit != 0);
  if (!rule.metric.empty()) return;
  if (rule.unit.empty() && !is_printed) {
    throw std::runtime_error(
        "a time needs `unit`, or a group (?P<unit>...); for any other figure, name its `metric`");
  }
  if (!rule.unit.empty() && !rule.json) as_time({1}, declared_unit(rule.unit));
}

Rule read_rule(nlohmann::json const& given) {
  auto const text = [&](char const* key) { return given.value(key, ""); };
  Rule rule;
  rule.place = text("place");
  if (given.contains("match")) rule.match.emplace(text("match"));
  if (given.contains("heading")) rule.heading.emplace(text("heading"));
  if (given.contains("json")) rule.json = steps_of(text("json"));
  rule.case_name = text("case");
  rule.value = text("value");
  rule.unit = text("unit");
  rule.metric = text("metric");
  if (given.contains("better")) rule.is_higher_better = text("better") == "higher";
  if (given.contains("decimal")) rule.decimal_mark = text("decimal") == "comma" ? ',' : '.';
  rule.is_optional = text("optional") == "true";
  rule.is_numbered = text("numbered") == "true";
  check_groups(rule);
  check_unit(rule);
  return rule;
}

}  // namespace

Pattern::Pattern(std::string const& text) : compiled(std::make_unique<RE2>(text, RE2::Quiet)) {
  if (!compiled->ok())
    throw std::runtime_error("RE2 cannot read the pattern: " + compiled->error());
  for (auto const& [name, index] : compiled->NamedCapturingGroups()) {
    if (name == "value") {
      value = index;
    } else if (name == "unit") {
      unit = index;
    } else if (RE2::FullMatch(name, R"(case\d?)")) {
      names.push_back(index);
    } else {
      throw std::runtime_error("a group may be named value, unit, case, or case1 to case9, not " +
                               name);
    }
  }
}

std::vector<Rule> read_rules(std::string_view json) {
  std::vector<Rule> rules;
  for (auto const& given : nlohmann::json::parse(json)) {
    try {
      rules.push_back(read_rule(given));
    } catch (std::runtime_error const& error) {
      throw std::runtime_error(given.value("place", "") + ": " + error.what());
    }
  }
  if (rules.empty()) throw std::runtime_error("the harness `figures` needs the key `figures`");
  return rules;
}

std::vector<std::string> steps_of(std::string const& path) {
  if (path.empty() || path == "/") return {};
  if (!path.starts_with('/')) return {path};
  std::vector<std::string> steps;
  try {
    for (nlohmann::json::json_pointer rest(path); !rest.empty(); rest.pop_back())
      steps.insert(steps.begin(), rest.back());
  } catch (nlohmann::json::exception const&) {
    throw std::runtime_error("in a path, ~ is written as ~0, and a / in a key as ~1");
  }
  return steps;
}

}  // namespace figures
