// Checks which keys go together. The harness checks the patterns and the units, before the program
// first runs.
#include "planning/manifest/figure_sections.hpp"

#include "model/metric_rules.hpp"
#include "planning/manifest/prescan.hpp"
#include "planning/manifest/yaml.hpp"
#include "support/escape.hpp"
#include "support/keys.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr ManifestKey figure_table[] = {
    {"match", "a pattern in RE2's syntax, with the group `value`, and perhaps `case` and `unit`"},
    {"heading", "a pattern whose groups `case` and `unit` hold for the matches from its line on"},
    {"json", "in place of `match`, a path such as /results/* into the JSON that it prints"},
    {"value", "with `json`, the field that has the number"},
    {"case", "the name of the case; with `json`, the field that has the name"},
    {"unit", "such as ms or MB/s; with `json`, it may name a field"},
    {"metric", "the name of the metric, if the figure is not the case's time"},
    {"better", "whether the metric is better when it is lower or higher"},
    {"decimal", "whether its numbers have a decimal point or comma"},
    {"numbered", "matches with the same name are different cases; by default the last one counts"},
    {"optional", "it is no error if this finds nothing"},
};

std::string one_of(Node const& node, std::string const& one, std::string const& other) {
  auto const expected = one + " or " + other;
  auto text = lower(text_of(node, expected));
  if (text == one || text == other) return text;
  throw Diagnostic(node.location, "expected " + expected + ", found " + in_quotes(node.text));
}

FigureRule read_figure_rule(Node const& item, Diagnostics& diagnostics) {
  Keys const keys(item, "a figure", names_of(figure_table), diagnostics);
  auto const source = keys["match"] ? keys["match"] : keys["json"];
  if (!source || (keys["match"] && keys["json"]))
    throw Diagnostic(item.location, "a figure needs either `match` or `json`");
  for (auto const& [key, partner] :
       {std::pair{"heading", "match"}, {"value", "json"}, {"better", "metric"}}) {
    if (keys[key] && !keys[partner])
      diagnostics.add(keys[key]->location, std::string("this needs `") + partner + "` beside it");
  }
  FigureRule rule{{"place", place_of(source->location)}};
  auto const add = [&](char const* key, auto const& read) {
    keys.read(key, [&](NodePtr const& value) { rule.emplace_back(key, read(*value)); });
  };
  for (char const* const key : {"match", "heading", "json", "value", "case", "unit"})
    add(key, [](Node const& value) { return word_of(value, "some text"); });
  for (char const* const key : {"numbered", "optional"})
    add(key, [](Node const& value) { return read_boolean(value) ? "true" : "false"; });
  add("better", [](Node const& value) { return one_of(value, "lower", "higher"); });
  add("decimal", [](Node const& value) { return one_of(value, "point", "comma"); });
  add("metric", [](Node const& value) {
    auto const name = read_metric_name(value);
    return name == time_name ? "" : name;
  });
  return rule;
}

Declaration declaration_in(Node const& root, Diagnostics& diagnostics) {
  Keys const keys(root, "a harness", {"figures", "arguments", "env", "marks", "harness"},
                  diagnostics);
  if (!keys["figures"] && !keys["harness"])
    throw Diagnostic(root.location, "this harness has no `figures`");
  Declaration made;
  keys.read("figures", [&](auto const& v) { made.figures = read_figure_rules(v, diagnostics); });
  keys.read("arguments", [&](NodePtr const& list) {
    for (auto const& item : items_of(list)) made.arguments.push_back(word_of(*item, "an argument"));
  });
  keys.read("marks", [&](NodePtr const& list) {
    for (auto const& item : items_of(list)) made.marks.push_back(word_of(*item, "some text"));
  });
  keys.read("env", [&](NodePtr const& map) {
    for (auto const& [name, value] : fields_of(*map, "a map of variables"))
      made.variables.emplace_back(word_of(*name, "a name"), text_of(*value, "a value"));
  });
  keys.read("harness", [&](NodePtr const& name) {
    word_of(*name, "a harness's name");
    made.harness = name;
  });
  return made;
}

}  // namespace

std::span<ManifestKey const> figure_keys() { return figure_table; }

std::vector<FigureRule> read_figure_rules(NodePtr const& list, Diagnostics& diagnostics) {
  if (items_of(list).empty()) throw Diagnostic(list->location, "expected at least one figure");
  std::vector<FigureRule> rules;
  for (auto const& item : items_of(list))
    diagnostics.attempt([&] { rules.push_back(read_figure_rule(*item, diagnostics)); });
  return rules;
}

Declaration read_declaration(Path const& file) {
  Diagnostics diagnostics;
  Declaration made;
  diagnostics.attempt([&] {
    auto const bytes = read_file(file, max_manifest_bytes);
    made = declaration_in(*parse_yaml(bytes, file, file.parent_path(), diagnostics), diagnostics);
  });
  diagnostics.raise_if_any();
  return made;
}

}  // namespace benchdock::host
