// Fixes the baseline of a speed-up from the manifest alone, so that no flag can swap it for
// another.
#include "planning/expectations.hpp"

#include <algorithm>

#include "model/id.hpp"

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

void add_speedup(Sweep const& sweep, Group const& group, Instance& instance) {
  auto params = instance.params;
  std::vector<std::string> variants;
  if (!sweep.variants.empty()) find_own_variants(sweep, sweep.variants.begin(), params, variants);
  for (auto const& [param, value] : sweep.baseline) params[param].second = value[0];
  auto const baseline = !sweep.baseline.empty() ? make_id(sweep.info->name, params)
                        : variants.empty()      ? group.members.front().id
                                                : variants[0];
  // Where the entry's own `exclude` leaves only the baseline, it expects nothing.
  if (instance.id == baseline && variants.size() == 1 &&
      std::ranges::any_of(sweep.variants, [](auto const& item) { return item.second.size() > 1; }))
    return;
  auto& speedups = instance.expect.min_speedups;
  auto const* const earlier = find_named(speedups, baseline);
  set_named(speedups, baseline,
            std::max(*sweep.entry->expected_speedup, earlier != nullptr ? *earlier : 0));
}

}  // namespace

void add_expectations(Sweep const& sweep, Group& group, std::size_t member) {
  auto& instance = group.members[member];
  if (auto const limit = sweep.entry->max_time)
    instance.expect.max_time = std::min(*limit, instance.expect.max_time.value_or(*limit));
  for (auto const& bound : sweep.entry->bounds) {
    if (std::ranges::count(instance.expect.bounds, bound) == 0)
      instance.expect.bounds.push_back(bound);
  }
  if (sweep.entry->expected_speedup && !sweep.ranked.empty()) add_speedup(sweep, group, instance);
}

}  // namespace benchdock::host
