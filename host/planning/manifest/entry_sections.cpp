// Checks the keys and the shapes of the values. What the values mean depends on the cases.
#include "planning/manifest/entry_sections.hpp"

#include <algorithm>
#include <cmath>

#include "model/metric_table.hpp"
#include "model/plugin_file.hpp"
#include "planning/manifest/metric_sections.hpp"
#include "support/escape.hpp"
#include "support/keys.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr ManifestKey entry_table[] = {
    {"case", "a glob of plugin names, case names or ids"},
    {"tags", "names by which --tag and --exclude-tag select this entry"},
    {"params",
     "values for parameters, run in every combination: one, a list, a range, or a glob of files"},
    {"points", "sets of values that move together"},
    {"exclude", "combinations to leave out"},
    {"where", "an expression of the parameters that a combination must meet; or a list of them"},
    {"baseline", "the variant to rank against, or best; a map if several parameters are ranked"},
    {"compare", "the parameters to rank along, in place of the case's variants"},
    {"tradeoff", "the metrics by which to find the variants that no other beats"},
    {"metrics", "the metrics besides time that get a verdict in this entry"},
    {"expect",
     "what must hold, or the exit code is 3; a metric takes a map with min or max. It may be a "
     "list of such maps"},
    {"settings", "settings for this entry"},
};

constexpr ManifestKey expect_table[] = {
    {"min_speedup", "how many times as fast as the baseline each other variant must be"},
    {"max_time", "the longest that an iteration may take"},
    {"when", "the machines on which these limits apply; by default, all"},
};

constexpr ManifestKey when_table[] = {
    {"cpu", "a glob for the processor's name, such as '*EPYC*'; or a list of them"},
    {"host", "likewise, for the machine's name"},
    {"system", "likewise, for the kernel and the architecture, as in 'Linux 6.1.0 x86_64'"},
};

NodePtr checked_text(NodePtr const& node, std::string_view expected) {
  if (text_of(*node, expected).empty()) {
    throw Diagnostic(node->location, "expected " + std::string(expected) + ", found nothing");
  }
  return node;
}

std::vector<NodePtr> read_maps(NodePtr const& list, Diagnostics& diagnostics) {
  auto maps = items_of(list);
  std::erase_if(maps, [&](NodePtr const& map) {
    return !diagnostics.attempt([&] {
      if (fields_of(*map, "parameters with values, such as {size: 128}").empty()) {
        throw Diagnostic(map->location, "this names no parameter; expected such as {size: 128}");
      }
    });
  });
  return maps;
}

MachinePattern read_when(Node const& map, Diagnostics& diagnostics) {
  Keys const keys(map, "`when`", names_of(when_table), diagnostics);
  if (map.fields.empty()) throw Diagnostic(map.location, "expected a key such as cpu");
  MachinePattern pattern;
  for (auto const& key : names_of(when_table)) {
    keys.read(key, [&](NodePtr const& list) {
      if (items_of(list).empty()) throw Diagnostic(list->location, "expected at least one glob");
      for (auto const& glob : items_of(list))
        find_or_add(pattern, key).push_back(word_of(*glob, "a glob"));
    });
  }
  return pattern;
}

ExpectItem read_expect(Node const& map, Diagnostics& diagnostics) {
  ExpectItem item;
  auto others = map;
  std::erase_if(others.fields, [&](Field const& field) {
    if (lower(field.key->text) == "when") return false;
    if (field.value->kind != Node::Kind::map && find_builtin(field.key->text) == nullptr)
      return false;
    diagnostics.attempt([&] {
      std::ranges::move(read_bounds(field, diagnostics), back_inserter(item.limits.bounds));
    });
    return true;
  });
  Keys const keys(others, "expect", names_of(expect_table), diagnostics);
  keys.read("max_time", [&](auto const& value) { item.limits.max_time = read_duration(*value); });
  keys.read("min_speedup", [&](NodePtr const& value) {
    auto number = *value;
    if (number.text.ends_with('x')) number.text.pop_back();
    auto const speedup = read_real(number);
    if (speedup <= 0 || std::isinf(speedup))
      throw Diagnostic(value->location, "expected a number above 0");
    item.speedup = speedup;
    item.min_speedup = value;
  });
  keys.read("when", [&](NodePtr const& value) {
    if (map.fields.size() == 1)
      throw Diagnostic(value->location, "this `when` has no limit beside it, such as max_time");
    item.when = read_when(*value, diagnostics);
  });
  return item;
}

}  // namespace

std::span<ManifestKey const> entry_keys() { return entry_table; }
std::span<ManifestKey const> expect_keys() { return expect_table; }
std::span<ManifestKey const> when_keys() { return when_table; }

std::set<std::string> read_tags(NodePtr const& list) {
  std::set<std::string> tags;
  for (auto const& item : items_of(list)) {
    for (auto const& part : split(text_of(*item, "a tag"), ',')) {
      if (!is_plain_name(trim(part)))
        throw Diagnostic(item->location, "expected a tag of letters, digits, _ and -, found " +
                                             in_quotes(trim(part)));
      tags.emplace(trim(part));
    }
  }
  return tags;
}

std::vector<NodePtr> read_where(NodePtr const& list) {
  auto expressions = items_of(list);
  if (expressions.empty()) throw Diagnostic(list->location, "expected at least one expression");
  for (auto const& expression : expressions)
    word_of(*expression, "an expression such as tile <= size");
  return expressions;
}

Entry read_entry(NodePtr const& node, Diagnostics& diagnostics) {
  constexpr std::string_view a_case = "a case such as sorting/sort";
  auto const& folder = node->location.source->folder;
  if (node->kind != Node::Kind::map) return {checked_text(node, a_case), folder};

  Keys const keys(*node, "a benchmark", names_of(entry_table), diagnostics);
  Entry entry{.folder = folder};
  keys.read("tags", [&](NodePtr const& v) { entry.tags = read_tags(v); });
  keys.read("params", [&](auto const& v) { entry.params = fields_of(*v, "a map of parameters"); });
  keys.read("points", [&](NodePtr const& v) {
    if (items_of(v).empty()) throw Diagnostic(v->location, "expected at least one point");
    entry.points = read_maps(v, diagnostics);
  });
  keys.read("exclude", [&](auto const& v) { entry.excludes = read_maps(v, diagnostics); });
  keys.read("where", [&](NodePtr const& v) { entry.where = read_where(v); });
  keys.read("baseline", [&](NodePtr const& v) {
    entry.baseline = v->kind == Node::Kind::map ? v : checked_text(v, "a variant or best");
  });
  keys.read("compare", [&](NodePtr const& v) {
    if (items_of(v).empty()) throw Diagnostic(v->location, "expected a parameter's name");
    for (auto const& item : items_of(v))
      entry.compare.push_back(checked_text(item, "a parameter's name"));
  });
  keys.read("tradeoff", [&](NodePtr const& v) {
    entry.traded_metrics = read_tradeoff(v);
    entry.tradeoff = v;
  });
  keys.read("expect", [&](NodePtr const& v) {
    for (auto const& item : items_of(v))
      diagnostics.attempt([&] { entry.expect.push_back(read_expect(*item, diagnostics)); });
  });
  keys.read("settings", [&](auto const& v) { entry.settings = read_settings(*v, diagnostics); });
  keys.read("metrics", [&](auto const& v) { add_metric_rules(v, entry.settings); });
  if (!keys["case"]) throw Diagnostic(node->location, "this benchmark has no \"case\"");
  entry.pattern = checked_text(keys["case"], a_case);
  return entry;
}

}  // namespace benchdock::host
