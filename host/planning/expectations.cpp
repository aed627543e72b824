// Fixes the baseline of a speed-up from the manifest alone, so that no flag can swap it for
// another.
#include "planning/expectations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/id.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Collects the ids of the variants that the entry itself selects, up to two. The parameters of
/// `sweep.variants` before `next` already have their values.
void find_own_variants(Sweep const& sweep, Assignment::const_iterator next, Params& params,
                       std::vector<std::string>& ids) {
  if (next == sweep.variants.end()) {
    if (!is_excluded(sweep, params)) ids.push_back(make_id(sweep.info->name, params));
    return;
  }
  for (auto const& value : next->second) {
    if (ids.size() == 2) return;
    params[next->first].second = value;
    find_own_variants(sweep, std::next(next), params, ids);
  }
}

/// Returns nothing if the instance is to have no expectation of a speed-up.
std::optional<std::string> baseline_of(Sweep const& sweep, Group const& group,
                                       Instance const& instance) {
  auto params = instance.params;
  std::vector<std::string> variants;
  if (!sweep.variants.empty()) find_own_variants(sweep, sweep.variants.begin(), params, variants);
  for (auto const& [param, value] : sweep.baseline) params[param].second = value[0];
  auto baseline = !sweep.baseline.empty() ? make_id(sweep.info->name, params)
                  : variants.empty()      ? group.members.front().id
                                          : variants[0];
  // Where the entry's own `exclude` leaves only the baseline, it expects nothing.
  if (instance.id == baseline && variants.size() == 1 &&
      std::ranges::any_of(sweep.variants, [](auto const& item) { return item.second.size() > 1; }))
    return std::nullopt;
  return baseline;
}

bool fits(MachinePattern const& pattern, Context const& machine) {
  Named<std::string> const facts{
      {"cpu", machine.cpu}, {"host", machine.host}, {"system", machine.system}};
  return std::ranges::all_of(pattern, [&](auto const& item) {
    auto const fact = lower(*find_named(facts, item.first));
    return std::ranges::any_of(item.second,
                               [&](auto const& glob) { return glob_matches(lower(glob), fact); });
  });
}

}  // namespace

void add_expectations(Sweep const& sweep, Group& group, std::size_t member) {
  auto& instance = group.members[member];
  for (auto const& item : sweep.entry->expect) {
    auto limits = item.limits;
    if (item.min_speedup && !sweep.ranked.empty()) {
      if (auto const baseline = baseline_of(sweep, group, instance))
        limits.min_speedups = {{*baseline, item.speedup}};
    }
    if (item.when.empty()) {
      instance.expect.add(limits);
    } else {
      instance.expect_by_machine.emplace_back(item.when, std::move(limits));
    }
  }
}

std::optional<std::string> settle_expectations(Plan& plan, Context const& machine) {
  std::vector<std::string_view> unjudged;
  for (auto& group : plan.groups) {
    for (auto& member : group.members) {
      bool has_fit = member.expect_by_machine.empty();
      for (auto const& [pattern, limits] : member.expect_by_machine) {
        if (!fits(pattern, machine)) continue;
        member.expect.add(limits);
        has_fit = true;
      }
      if (!has_fit) unjudged.emplace_back(member.id);
    }
  }
  if (unjudged.empty()) return std::nullopt;
  return fmt::format("no `when` of {}{} fits this machine, whose cpu is {}, host {} and system {}",
                     unjudged.front(),
                     unjudged.size() > 1 ? fmt::format(" and {} more", unjudged.size() - 1) : "",
                     in_quotes(machine.cpu), in_quotes(machine.host), in_quotes(machine.system));
}

}  // namespace benchdock::host
