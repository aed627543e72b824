// Takes the groups longest first, and gives each to the shard that has the least work so far. The
// longest shard is then within 4/3 of the optimum (Graham, 1969). Costs are integers, so that no
// machine rounds them differently.
#include "planning/shard.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

namespace benchdock::host {
namespace {

/// Returns at least 1, so that groups that take no time are still divided among the shards.
std::int64_t cost_in_microseconds(double seconds) {
  return std::llround(std::clamp(seconds * 1e6, 1.0, 1e12));
}

std::vector<std::int64_t> group_costs(Plan const& plan, Results const& earlier) {
  std::map<std::string_view, std::int64_t> known;  // maps each id to the cost of its slowest side
  for (auto const& result : earlier.results) {
    if (!(result.wall_seconds > 0)) continue;
    known[result.id] = std::max(known[result.id], cost_in_microseconds(result.wall_seconds));
  }
  std::vector<std::int64_t> costs;
  for (auto const& group : plan.groups) {
    auto const guess = cost_in_microseconds(group.settings->time.count());
    auto& cost = costs.emplace_back();
    for (auto const& member : group.members) {
      auto const found = known.find(member.id);
      cost += found != known.end() ? found->second : guess;
    }
  }
  return costs;
}

}  // namespace

Plan take_shard(Plan plan, Shard shard, Results const& earlier) {
  auto const costs = group_costs(plan, earlier);
  std::vector<std::size_t> order(costs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t group) { return costs[group]; });

  // A shard's total cost, and the shard's index.
  using Load = std::pair<std::int64_t, std::int64_t>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (std::int64_t index = 1; index <= shard.count; ++index) loads.emplace(0, index);
  std::vector<std::size_t> taken;
  for (auto const group : order) {
    auto const [load, index] = loads.top();
    loads.pop();
    loads.emplace(load + costs[group], index);
    if (index == shard.index) taken.push_back(group);
  }

  std::ranges::sort(taken);
  auto all = std::exchange(plan.groups, {});
  for (auto const group : taken) plan.groups.push_back(std::move(all[group]));
  return plan;
}

}  // namespace benchdock::host
