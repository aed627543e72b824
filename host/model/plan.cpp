// Numbers a plan's groups, counts its comparisons, and computes its digest.
#include "model/plan.hpp"

#include <algorithm>

#include "support/digest.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

void share_settings(Group& group) {
  auto const first = group.members.front().settings;
  if (!first) return;
  if (std::ranges::all_of(group.members, [&](auto& member) { return member.settings == first; })) {
    group.settings = first;
    for (auto& member : group.members) member.settings.reset();
    return;
  }
  auto shared = *first;
  for (auto const& member : group.members) {
    shared.threshold = std::max(shared.threshold, member.settings->threshold);
    shared.metrics.insert(member.settings->metrics.begin(), member.settings->metrics.end());
  }
  group.settings = std::make_shared<Settings const>(std::move(shared));
}

std::string digested_text(Settings const& settings) {
  std::string all;
  for (auto const& [name, text] : changed_settings(settings)) {
    // It decides only which instances are timed, so it may change when a run is resumed.
    if (name != "measure") all.append(name).append(":").append(text).append("\n");
  }
  return all;
}

void add_to_digest(Expect const& expect, Digest& digest) {
  double strictest = 0;
  for (auto const& [baseline, speedup] : expect.min_speedups)
    strictest = std::max(strictest, speedup);
  digest.add(plain_decimal(strictest));
  digest.add(plain_decimal(expect.max_time.value_or(Seconds{}).count()));
  for (auto const& [metric, is_max, limit, unit] : expect.bounds)
    digest.add(metric).add(is_max ? "max" : "min").add(plain_decimal(limit)).add(unit);
}

}  // namespace

Plan seal_plan(std::vector<Group> groups) {
  Plan plan{.groups = std::move(groups)};
  Digest digest;
  Settings const* previous = nullptr;
  std::string settings_text;
  for (auto& group : plan.groups) {
    group.position = plan.positions++;
    plan.comparisons += group.members.size() - 1;
    share_settings(group);
    if (std::exchange(previous, group.settings.get()) != group.settings.get())
      settings_text = digested_text(*group.settings);
    digest.add(group.name).add(settings_text);
    digest.add(group.baseline ? std::to_string(*group.baseline) : "best");
    for (auto const& name : group.tradeoff) digest.add(name);
    for (auto const& member : group.members) {
      digest.add(member.id).add(std::to_string(member.side));
      if (member.settings) digest.add(digested_text(*member.settings));
      add_to_digest(member.expect, digest);
      for (auto const& [pattern, expect] : member.expect_by_machine) {
        for (auto const& [key, globs] : pattern) digest.add(key).add(join(globs, "\n"));
        add_to_digest(expect, digest);
      }
    }
  }
  plan.digest = digest.hex();
  return plan;
}

}  // namespace benchdock::host
