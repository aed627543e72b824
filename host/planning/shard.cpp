// Takes the groups longest first, and gives each to the shard that has the least work so far. The
// longest shard is then within 4/3 of the optimum (Graham, 1969). Costs are integers, so that no
// machine rounds them differently.
#include "planning/shard.hpp"

#include <algorithm>
#include <queue>

namespace benchdock::host {
namespace {

/// Returns at least 1, so that groups that take no time are still divided among the shards.
std::int64_t cost_in_microseconds(double seconds) {
  return std::llround(std::clamp(seconds * 1e6, 1.0, 1e12));
}

/// Groups that go to one shard together: a single one, or all that the same runs of a program
/// serve.
struct Parcel {
  std::vector<std::size_t> groups;
  std::int64_t cost = 0;
};

std::vector<Parcel> parcels_of(Plan const& plan, Results const& earlier) {
  std::map<std::string_view, std::int64_t> known;  // maps each id to the cost of its slowest side
  for (auto const& result : earlier.results) {
    if (!(result.wall_seconds > 0)) continue;
    known[result.id] = std::max(known[result.id], cost_in_microseconds(result.wall_seconds));
  }
  std::vector<Parcel> parcels;
  std::map<std::string, std::size_t> by_run;
  for (auto const& group : plan.groups) {
    auto const guess = cost_in_microseconds(group.settings->time.count());
    std::int64_t cost = 0;
    for (auto const& member : group.members) {
      auto const found = known.find(member.id);
      cost += found != known.end() ? found->second : guess;
    }
    auto const& run = group.members.front().shared_run;
    auto const index =
        run.empty() ? parcels.size() : by_run.try_emplace(run, parcels.size()).first->second;
    parcels.resize(std::max(parcels.size(), index + 1));
    parcels[index].groups.push_back(&group - plan.groups.data());
    parcels[index].cost = std::max(parcels[index].cost, cost);
  }
  return parcels;
}

}  // namespace

Plan take_shard(Plan plan, Shard shard, Results const& earlier) {
  auto parcels = parcels_of(plan, earlier);
  std::ranges::stable_sort(parcels, std::greater(), &Parcel::cost);

  // A shard's total cost, and the shard's index.
  using Load = std::pair<std::int64_t, std::int64_t>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (std::int64_t index = 1; index <= shard.count; ++index) loads.emplace(0, index);
  std::vector<std::size_t> taken;
  for (auto const& [groups, cost] : parcels) {
    auto const [load, index] = loads.top();
    loads.pop();
    loads.emplace(load + cost, index);
    if (index == shard.index) taken.insert(taken.end(), groups.begin(), groups.end());
  }

  std::ranges::sort(taken);
  auto all = std::exchange(plan.groups, {});
  for (auto const group : taken) plan.groups.push_back(std::move(all[group]));
  return plan;
}

}  // namespace benchdock::host
