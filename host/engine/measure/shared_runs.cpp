// A round's number tells its code layout, so groups that agree on the key agree on that too.
#include "engine/measure/shared_runs.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace benchdock::host {

std::string run_key(Instance const& instance, Settings const& settings) {
  if (instance.shared_run.empty()) return {};
  return fmt::format("{} {} {} {} {} {} {}\n", instance.side, instance.shared_run, settings.env,
                     settings.cpus, settings.layouts.value_or(0), settings.timeout.count(),
                     settings.memory.value_or(0));
}

std::string run_key(Group const& group) {
  std::string key;
  for (auto const& member : group.members) key += run_key(member, *group.settings);
  return key;
}

SharedRuns::Round* SharedRuns::find(Group const& group, std::size_t number, RunKind kind,
                                    std::set<std::string> const& keys) {
  auto const [first, last] = rounds_.equal_range({number, kind});
  auto const found = std::find_if(first, last, [&](auto const& item) {
    auto const& round = item.second;
    return std::ranges::all_of(keys, [&](auto const& key) { return round.runs.contains(key); }) &&
           !round.takers.contains(group.name);
  });
  return found != last ? &found->second : nullptr;
}

}  // namespace benchdock::host
