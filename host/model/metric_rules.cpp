// As text, a rule is a few words with colons between them, in any order.
#include "model/metric_rules.hpp"

#include <algorithm>

#include "model/metric_table.hpp"
#include "support/escape.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr std::string_view unit_prefix = "unit=";

Node part_of(Node const& whole, std::string_view text) {
  return {Node::Kind::scalar, whole.location, std::string(trim(text))};
}

Better read_better(Node const& node) {
  auto const word = lower(text_of(node, "lower or higher"));
  if (word != "lower" && word != "higher")
    throw Diagnostic(node.location, "expected lower or higher, found " + in_quotes(node.text));
  return word == "lower" ? Better::lower : Better::higher;
}

std::string read_unit(Node const& node) {
  auto const& unit = word_of(node, "a unit such as B or ms");
  if (unit.find(':') != std::string::npos)
    throw Diagnostic(node.location, "a unit cannot hold a colon");
  return unit;
}

void read_rule_word(Node const& node, MetricRule& rule) {
  auto const word = lower(node.text);
  if (word == "none" || word == "false") {
    rule = {.is_off = true};
  } else if (word == "lower" || word == "higher") {
    rule.better = read_better(node);
  } else if (word.starts_with(unit_prefix)) {
    rule.unit = read_unit(part_of(node, std::string_view(node.text).substr(unit_prefix.size())));
  } else if (word.find_first_of("+-.0123456789") == 0) {
    rule.threshold = read_percent(node);
  } else if (!word.empty() && word != "true") {
    throw Diagnostic(node.location,
                     "expected a threshold such as 5%, or lower, higher or none, "
                     "found " +
                         in_quotes(node.text));
  }
}

void read_rule(Node const& node, MetricRule& rule) {
  if (node.kind == Node::Kind::missing) return;
  if (node.kind != Node::Kind::map) {
    for (auto const& word : split(text_of(node, "a threshold such as 5%, or a map"), ':'))
      read_rule_word(part_of(node, word), rule);
    return;
  }
  for (auto const& [key, value] : node.fields) {
    auto const name = lower(key->text);
    if (name == "threshold") {
      rule.threshold = read_percent(*value);
    } else if (name == "better") {
      rule.better = read_better(*value);
    } else if (name == "unit") {
      rule.unit = read_unit(*value);
    } else {
      throw Diagnostic(key->location, "a metric has no key " + in_quotes(key->text) +
                                          suggest(name, {"threshold", "better", "unit"}));
    }
  }
}

void add_rule(Node const& key, Node const& value, Settings& settings) {
  auto const name = read_metric_name(key);
  auto& rule = settings.metrics[name];
  rule.is_off = false;
  read_rule(value, rule);
  if (rule.unit && find_builtin(name) != nullptr)
    throw Diagnostic(value.location, name + " is built in, and has a unit of its own");
  if (name != time_name) return;
  if (rule.is_off || rule.better == Better::higher)
    throw Diagnostic(value.location, "time always gets a verdict, and takes only a threshold");
  settings.threshold = rule.threshold.value_or(settings.threshold);
  settings.metrics.erase(name);
}

}  // namespace

std::string read_metric_name(Node const& node) {
  auto const& name = word_of(node, "the name of a metric, such as peak_memory");
  if (name.find('=') != std::string::npos)
    throw Diagnostic(node.location, "the name of a metric cannot hold =");
  auto usual = name;
  std::ranges::replace(usual, '-', '_');
  return find_builtin(usual) != nullptr ? usual : name;
}

void read_metric_rules(NodePtr const& value, Settings& settings) {
  if (value->kind == Node::Kind::scalar && value->text == "auto") return;
  auto const list = value->kind == Node::Kind::scalar ? flag_list("--metric", value->text) : value;
  for (auto const& item : items_of(list)) {
    for (auto const& [key, rule] : item->fields) add_rule(*key, *rule, settings);
    if (item->kind == Node::Kind::map) continue;
    std::string_view const text = text_of(*item, "a metric, such as peak_memory=10%");
    auto const& place = list == value ? *item : *value;
    auto const equals = std::min(text.find('='), text.size());
    add_rule(part_of(place, text.substr(0, equals)),
             part_of(place, text.substr(std::min(equals + 1, text.size()))), settings);
  }
}

std::string metric_rules_text(Settings const& settings) {
  std::vector<std::string> items;
  for (auto const& [name, rule] : settings.metrics) {
    std::vector<std::string> words;
    if (rule.is_off) words.emplace_back("none");
    if (rule.threshold) words.push_back(percent_text(*rule.threshold));
    if (rule.better) words.emplace_back(name_of(*rule.better));
    if (rule.unit) words.push_back(std::string(unit_prefix) + *rule.unit);
    items.push_back(flag_item(words.empty() ? name : name + "=" + join(words, ":")));
  }
  return items.empty() ? "auto" : join(items, ",");
}

}  // namespace benchdock::host
