// What a run will measure: instances, in groups that take turns.
#pragma once

#include <memory>

#include "model/settings.hpp"

namespace benchdock::host {

inline constexpr std::size_t max_instances = 1'000'000;

/// What a manifest's `expect` asks of an instance.
struct Expect {
  std::optional<double> min_speedup;
  std::optional<Seconds> max_time;
};

struct Instance {
  std::string id;
  std::string case_name;
  Params params;
  std::size_t side = 0;
  std::string impl_plugin;   // the plugin of its `impl`, if it has one
  Named<std::string> paths;  // path parameters as the case gets them; `params` has them as written
  Expect expect;
};

/// Variants that are ranked, one instance on several sides, or a lone instance.
struct Group {
  std::string name;
  std::string variants;  // the parameter that is ranked, if one is
  std::vector<Instance> members;
  std::optional<std::size_t> baseline = 0;  // a member; none to find the best
  std::shared_ptr<Settings const> settings;
  std::int64_t position = 0;
};

struct Plan {
  std::vector<Group> groups;
  // These are of the whole plan, and stay as they are in a part of it.
  std::size_t comparisons = 0;
  std::int64_t positions = 0;
  std::string digest;
};

/// Numbers the groups, and sums them up.
Plan seal_plan(std::vector<Group> groups);

}  // namespace benchdock::host
