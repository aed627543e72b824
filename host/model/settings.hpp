// The settings. One table gives their manifest keys, flags, help, schema and text in results.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>

#include "model/verdict.hpp"
#include "support/node.hpp"
#include "support/scalar.hpp"
#include "support/units.hpp"

namespace benchdock::host {

struct Settings {
  Seconds time{1};
  double precision = 0.01;
  double threshold = 0.01;
  std::int64_t processes = 5;
  std::optional<std::int64_t> iterations;
  std::optional<std::int64_t> warmup;
  std::set<Verdict> fail_on{default_fail_on.begin(), default_fail_on.end()};
  Seconds timeout{60};
  Seconds setup_timeout{600};
  std::set<int> cpus;  // empty for all that are allowed
  std::map<std::string, std::string> env;
  std::optional<std::int64_t> memory;
  std::optional<std::int64_t> threads;
  std::int64_t seed = 0;
  std::int64_t device = 0;
  std::string gpu_cache = "cold";
  bool cold_cache = false;
  bool allocations = false;
};

struct Setting {
  std::string_view name;
  std::string_view value_name;  // such as DURATION or cold|hot; the schema goes by it
  std::string_view doc;
  void (*read)(NodePtr const& value, Settings& settings);
  std::string (*show)(Settings const& settings);
};

std::span<Setting const> all_settings();

/// A setting's name as a flag, without the dashes in front: - stands for _.
std::string flag_of(std::string_view name);

/// Its documentation and its default.
std::string help_of(Setting const& setting);

/// What one layer gives, in order: a later value wins.
using Overrides = std::vector<std::pair<Setting const*, NodePtr>>;

/// Checks the value, and adds it.
void add_override(Overrides& overrides, Setting const& setting, NodePtr const& value);

/// Lays `upper` over `lower`.
Overrides layered(Overrides lower, Overrides const& upper);

Overrides read_settings(Node const& map, Diagnostics& diagnostics);

Settings resolve(Overrides const& overrides);

/// The settings that are not at their defaults, as text that reads back the same.
Named<std::string> changed_settings(Settings const& settings);

}  // namespace benchdock::host
