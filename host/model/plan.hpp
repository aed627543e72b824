// The plan lists what a run will measure: instances, in groups whose members take turns.
#pragma once

#include <memory>

#include "model/expect.hpp"
#include "model/settings.hpp"

namespace benchdock::host {

inline constexpr std::size_t max_instances = 1'000'000;

/// A case with one value for each of its parameters.
struct Instance {
  std::string id;
  std::string case_name;
  Params params;
  std::size_t side = 0;
  std::string impl_plugin;    // the plugin that provides the `impl` parameter's value, or empty
  bool is_candidate = false;  // that plugin came from a folder, and gets no patience if it hangs
  std::string fault;          // why that candidate cannot run at all, or empty
  Params defines;             // those of the implementation's configuration
  /// The resolved paths that the case receives for its path parameters. `params` keeps them as the
  /// user wrote them.
  Named<std::string> paths;
  Expect expect;
  /// The machine that measures the instance adds those of these that fit it to `expect`.
  std::vector<std::pair<MachinePattern, Expect>> expect_by_machine;
  /// For a program's benchmark: its index in the listing, and the name that matches it across
  /// sides.
  std::size_t benchmark = 0;
  std::string matching_name;
  /// Unless it is empty, one run of a program serves all the instances of a side that have this.
  std::string shared_run;
  /// The case's name on the later sides, if a rule of the gate says that it was renamed.
  std::string later_name;
  /// In a sealed plan, it is null unless it judges otherwise than the group's settings do.
  std::shared_ptr<Settings const> settings;
};

/// Instances that take turns with each other. A group holds variants to rank, or one instance on
/// several sides, or a lone instance.
struct Group {
  std::string name;
  std::string variants;  // as in Result; empty if nothing is ranked
  std::vector<Instance> members;
  /// The index of the baseline in `members`. If it is empty, the best member becomes the baseline.
  std::optional<std::size_t> baseline = 0;
  std::shared_ptr<Settings const> settings;
  std::int64_t position = 0;  // the group's index in the whole plan
  bool seeks_rare_costs = true;
  bool seeks_only_best = false;       // so a tie with the fastest need not be settled
  double time_share = 1;              // of the setting `time`, for each member
  std::vector<std::string> tradeoff;  // the names of metrics
};

struct Plan {
  std::vector<Group> groups;
  // These fields describe the whole plan, and keep their values when `groups` is cut to one shard.
  std::size_t comparisons = 0;
  std::int64_t positions = 0;  // the number of groups
  std::string digest;          // lets resume and merge recognise the same plan
};

/// Makes a plan from the groups: numbers them, counts their comparisons, and computes the digest.
/// If the members of a group judge differently, the group gets their largest threshold, and all of
/// their metrics.
Plan seal_plan(std::vector<Group> groups);

}  // namespace benchdock::host
