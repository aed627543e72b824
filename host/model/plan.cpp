// Numbers a plan's groups, counts its comparisons, and computes its digest.
#include "model/plan.hpp"

#include "support/digest.hpp"

namespace benchdock::host {

Plan seal_plan(std::vector<Group> groups) {
  Plan plan{.groups = std::move(groups)};
  Digest digest;
  Settings const* previous = nullptr;
  std::string settings_text;
  for (auto& group : plan.groups) {
    group.position = plan.positions++;
    plan.comparisons += group.members.size() - 1;
    if (std::exchange(previous, group.settings.get()) != group.settings.get()) {
      settings_text.clear();
      for (auto const& [name, text] : changed_settings(*group.settings)) {
        // It decides only which instances are timed, so it may change when a run is resumed.
        if (name != "measure") settings_text.append(name).append(":").append(text).append("\n");
      }
    }
    digest.add(group.name).add(settings_text);
    digest.add(group.baseline ? std::to_string(*group.baseline) : "best");
    for (auto const& name : group.tradeoff) digest.add(name);
    for (auto const& member : group.members) {
      digest.add(member.id).add(std::to_string(member.side));
      double strictest = 0;
      for (auto const& [baseline, speedup] : member.expect.min_speedups)
        strictest = std::max(strictest, speedup);
      digest.add(plain_decimal(strictest));
      digest.add(plain_decimal(member.expect.max_time.value_or(Seconds{}).count()));
      for (auto const& [metric, is_max, limit, unit] : member.expect.bounds)
        digest.add(metric).add(is_max ? "max" : "min").add(plain_decimal(limit)).add(unit);
    }
  }
  plan.digest = digest.hex();
  return plan;
}

}  // namespace benchdock::host
