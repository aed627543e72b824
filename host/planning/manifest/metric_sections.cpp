// A limit on a built-in metric is checked here. A counter's unit is not known until it has run.
#include "planning/manifest/metric_sections.hpp"

#include "model/metric_rules.hpp"
#include "model/metric_table.hpp"
#include "support/escape.hpp"
#include "support/keys.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

Bound read_bound(std::string const& metric, bool is_max, Node const& node) {
  auto const [limit, unit] = read_amount(node);
  auto const* const builtin = find_builtin(metric);
  // A plain number may be a count of bytes, but a time needs its unit.
  if (builtin != nullptr && scale_of(unit).base != builtin->unit &&
      (!unit.empty() || builtin->unit == "ns")) {
    throw Diagnostic(node.location,
                     std::string(builtin->unit == "ns"  ? "expected a time such as 20us"
                                 : builtin->unit == "B" ? "expected a size such as 2MiB"
                                                        : "expected a number") +
                         ", found " + in_quotes(node.text));
  }
  return {metric, is_max, limit, unit};
}

}  // namespace

std::vector<Bound> read_bounds(Field const& field, Diagnostics& diagnostics) {
  auto const metric = read_metric_name(*field.key);
  if (fields_of(*field.value, "a limit, such as {max: 10}").empty())
    throw Diagnostic(field.value->location, "expected min or max");
  Keys const keys(*field.value, "a limit", {"min", "max"}, diagnostics);
  std::vector<Bound> bounds;
  keys.read("min", [&](NodePtr const& v) { bounds.push_back(read_bound(metric, false, *v)); });
  keys.read("max", [&](NodePtr const& v) { bounds.push_back(read_bound(metric, true, *v)); });
  return bounds;
}

std::vector<std::string> read_tradeoff(NodePtr const& list) {
  std::vector<std::string> names;
  for (auto const& item : items_of(list)) {
    auto name = read_metric_name(*item);
    if (std::ranges::count(names, name) > 0)
      throw Diagnostic(item->location, name + " is named twice");
    names.push_back(std::move(name));
  }
  if (names.size() < 2)
    throw Diagnostic(list->location, "expected two metrics or more, such as [time, peak_memory]");
  return names;
}

void add_metric_rules(NodePtr const& rules, Overrides& settings) {
  auto const all = all_settings();
  add_override(settings, *find_by_name(all, "metrics"), rules);
}

}  // namespace benchdock::host
