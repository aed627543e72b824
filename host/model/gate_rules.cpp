// A later rule wins over an earlier one, key by key.
#include "model/gate_rules.hpp"

#include <algorithm>

#include "model/id.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns what the rule says that a case was called, if it is about that case.
std::optional<std::string> former_name(GateRule const& rule, std::string const& case_name) {
  auto const& glob = rule.pattern->text;
  auto const named = glob.find('/') == std::string::npos ? case_name.find('/') : case_name.size();
  if (rule.was.empty() || !glob_matches(glob, case_name.substr(0, named))) return std::nullopt;
  auto former = rule.was;
  if (auto const star = glob.find('*'); star != std::string::npos)
    former.replace(former.find('*'), 1, case_name.substr(star, named + 1 - glob.size()));
  return former + case_name.substr(named);
}

/// Returns the name and then all its former names, the most recent first. Each rule is used once,
/// so that rules which lead in a circle come to an end.
std::vector<std::string> lineage_of(std::span<GateRule const> rules, std::string const& name) {
  std::vector names{name};
  std::set<std::size_t> used;
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (auto later = rules.size(); later-- > 0;) {
      if (auto former = former_name(rules[later], names[i]); former && used.insert(later).second)
        names.push_back(std::move(*former));
    }
  }
  return names;
}

}  // namespace

Overrides ruled_settings(std::span<GateRule const> rules, std::string_view case_name,
                         std::string_view id) {
  auto const all = all_settings();
  static auto const* const fail_on = find_by_name(all, "fail_on");
  static auto const nothing = flag_value("advisory", "none");
  Overrides ruled;
  bool is_advisory = false;
  for (auto const& rule : rules) {
    if (!selects(rule.pattern->text, case_name, id)) continue;
    ruled = layered(std::move(ruled), rule.settings);
    bool const lists_verdicts =
        std::ranges::count(rule.settings, fail_on, &Overrides::value_type::first) > 0;
    is_advisory = rule.is_advisory.value_or(is_advisory && !lists_verdicts);
  }
  if (is_advisory) ruled.emplace_back(fail_on, nothing);
  return ruled;
}

Renames find_renames(std::span<GateRule const> rules, std::set<std::string> const& later,
                     std::function<bool(std::string const&)> const& has_case) {
  Renames renames;
  for (auto const& name : later) {
    auto const lineage = lineage_of(rules, name);
    if (lineage.size() == 1) continue;
    auto const found = std::ranges::find_if(lineage, has_case);
    if (found != lineage.begin() && found != lineage.end()) renames.try_emplace(*found, name);
  }
  return renames;
}

}  // namespace benchdock::host
