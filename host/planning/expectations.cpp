// Fixes the baseline of a speed-up from the manifest alone, so that no flag can swap it for
// another.
#include "planning/expectations.hpp"

#include <algorithm>

#include "model/id.hpp"

namespace benchdock::host {
namespace {

std::string id_of_variant(Sweep const& sweep, Params params, Scalar const& variant) {
  params[*sweep.ranked].second = variant;
  return make_id(sweep.info->name, params);
}

/// Returns the variants that the entry itself selects beside this instance.
std::vector<Scalar> own_variants(Sweep const& sweep, Params params) {
  auto variants = sweep.variants;
  std::erase_if(variants, [&](Scalar const& variant) {
    params[*sweep.ranked].second = variant;
    return is_excluded(sweep, params);
  });
  return variants;
}

void add_speedup(Sweep const& sweep, Group const& group, Instance& instance) {
  auto const variants = own_variants(sweep, instance.params);
  auto const baseline = sweep.baseline     ? id_of_variant(sweep, instance.params, *sweep.baseline)
                        : variants.empty() ? group.members.front().id
                                           : id_of_variant(sweep, instance.params, variants[0]);
  // Where the entry's own `exclude` leaves only the baseline, it expects nothing.
  if (instance.id == baseline && variants.size() == 1 && sweep.variants.size() > 1) return;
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
  if (sweep.entry->expected_speedup && sweep.ranked) add_speedup(sweep, group, instance);
}

}  // namespace benchdock::host
