// A key that has the name of a setting is read as that setting is.
#include "planning/manifest/gate_sections.hpp"

#include <algorithm>

#include "support/escape.hpp"
#include "support/keys.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr ManifestKey gate_rule_table[] = {
    {"case", "a glob of plugin names, case names or ids"},
    {"advisory", "report what changes in these, but never fail for it"},
    {"threshold", "the smallest difference that matters in these"},
    {"max_hidden", "the largest slowdown that an unsure verdict may leave open in these"},
    {"fail_on", "the verdicts that fail the gate in these"},
    {"metrics", "the metrics besides time that get a verdict in these"},
    {"was", "the name that this plugin or case has in earlier revisions"},
};

void require_same_form(Node const& name, Node const& former) {
  auto const count = [](Node const& node, char c) { return std::ranges::count(node.text, c); };
  for (auto const* const node : {&name, &former}) {
    if (count(*node, '/') > 1 || count(*node, '@') > 0 || count(*node, '*') > 1)
      throw Diagnostic(node->location,
                       "a rename takes a plugin or a case with at most one *, and no parameters");
  }
  if (count(name, '/') != count(former, '/') || count(name, '*') != count(former, '*'))
    throw Diagnostic(former.location,
                     "expected a name of the same form as " + in_quotes(name.text));
}

}  // namespace

std::span<ManifestKey const> gate_rule_keys() { return gate_rule_table; }

GateRule read_gate_rule(Node const& map, Diagnostics& diagnostics) {
  Keys const keys(map, "a rule of the gate", names_of(gate_rule_table), diagnostics);
  GateRule rule{.pattern = keys["case"]};
  if (!rule.pattern) throw Diagnostic(map.location, "this rule has no \"case\"; write '*' for all");
  word_of(*rule.pattern, "a glob such as parser/*");
  if (map.fields.size() == 1)
    throw Diagnostic(map.location, "this rule says nothing; add a key such as advisory");
  for (auto const& setting : all_settings()) {
    keys.read(std::string(setting.name),
              [&](NodePtr const& value) { add_override(rule.settings, setting, value); });
  }
  keys.read("advisory", [&](NodePtr const& value) { rule.is_advisory = read_boolean(*value); });
  keys.read("was", [&](NodePtr const& value) {
    auto const& former = word_of(*value, "a former name");
    require_same_form(*rule.pattern, *value);
    rule.was = former;
  });
  return rule;
}

}  // namespace benchdock::host
