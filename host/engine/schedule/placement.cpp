// Lanes still share caches and memory channels, so they are placed as far apart as they can be.
#include "engine/schedule/placement.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace benchdock::host {
namespace {

/// Takes the first CPU of each list, then the second of each, and so on.
std::vector<int> in_rotation(std::map<int, std::vector<int>> const& lists) {
  std::vector<int> all;
  for (std::size_t i = 0, before = 1; std::exchange(before, all.size()) != all.size(); ++i) {
    for (auto const& [name, cpus] : lists) {
      if (i < cpus.size()) all.push_back(cpus[i]);
    }
  }
  return all;
}

}  // namespace

std::vector<int> choose_lane_cpus(Cpus const& allowed, std::size_t wanted, Runner const& runner) {
  std::map<int, int> by_core;
  for (int const cpu : allowed) by_core.try_emplace(runner.place_of(cpu).core, cpu);
  std::map<int, std::map<int, std::vector<int>>> by_node_and_cache;
  // The lowest cores come last, as they tend to serve the interrupts.
  for (auto const& [core, cpu] : by_core | std::views::reverse)
    by_node_and_cache[runner.memory_node_of(cpu)][runner.place_of(cpu).cache].push_back(cpu);
  std::map<int, std::vector<int>> by_node;
  for (auto const& [node, by_cache] : by_node_and_cache) by_node[node] = in_rotation(by_cache);

  auto cpus = in_rotation(by_node);
  std::ranges::stable_sort(cpus, std::greater(),
                           [&](int cpu) { return runner.place_of(cpu).speed; });
  cpus.resize(std::min(wanted, within_quota(cpus.size(), runner.cpu_quota())));
  return cpus;
}

}  // namespace benchdock::host
