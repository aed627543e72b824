// Declares the settings of a run. One table, in settings.cpp, gives their manifest keys, flags,
// help, schema, and text in a results file.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>

#include "model/metric.hpp"
#include "support/node.hpp"
#include "support/scalar.hpp"
#include "support/units.hpp"

namespace benchdock::host {

struct Settings {
  Seconds time{1};
  bool measures_all = false;
  double precision = 0.01;
  double threshold = 0.01;
  std::optional<double> max_hidden;  // infinite for no bound; empty to follow the threshold
  std::map<std::string, MetricRule> metrics;
  std::int64_t processes = 5;
  std::optional<std::int64_t> iterations;
  std::optional<std::int64_t> warmup;
  std::optional<std::int64_t> layouts;
  std::set<Verdict> fail_on{default_fail_on.begin(), default_fail_on.end()};
  Seconds timeout{60};
  Seconds setup_timeout{600};
  std::set<int> cpus;  // empty means every CPU that the supervisor may use
  std::map<std::string, std::string> env;
  std::optional<std::int64_t> memory;
  std::optional<std::int64_t> threads;
  std::int64_t seed = 0;
  std::int64_t device = 0;
  std::string gpu_cache = "cold";
  bool cold_cache = false;
  bool allocations = false;
  bool latency = false;
  bool audit = true;
  std::optional<std::int64_t> check_seed;
};

/// One row of the table of settings.
struct Setting {
  std::string_view name;
  /// Such as DURATION or cold|hot; it also selects the type in the schema.
  std::string_view value_name;
  std::string_view doc;
  void (*read)(NodePtr const& value, Settings& settings);
  std::string (*show)(Settings const& settings);
  bool adds_up = false;  // a value may add to the one before it
};

std::span<Setting const> all_settings();

/// Returns the settings with the defaults in place of those that only judge, such as `threshold`.
/// What is left tells one instance of a case from another.
Settings without_judging(Settings settings);

/// Returns the flag for a setting, without the leading dashes: setup_timeout gives setup-timeout.
/// The flag for `metrics` names one at a time, and so is `metric`.
std::string flag_of(std::string_view name);

/// Returns the setting's documentation, followed by its default.
std::string help_of(Setting const& setting);

/// The settings that one source gives, such as a manifest or the flags. A later value wins.
using Overrides = std::vector<std::pair<Setting const*, NodePtr>>;

/// Appends a value to `overrides`. Throws a Diagnostic if the setting does not accept the value.
void add_override(Overrides& overrides, Setting const& setting, NodePtr const& value);

/// Combines two lists of overrides. Where both give a setting, `upper` wins.
Overrides layered(Overrides lower, Overrides const& upper);

Overrides read_settings(Node const& map, Diagnostics& diagnostics);

/// Reads variables, as the setting `env` does. Throws a Diagnostic.
std::map<std::string, std::string> read_variables(NodePtr const& value);

/// Applies the overrides to the default settings.
Settings resolve(Overrides const& overrides);

/// Returns the largest loss that a comparison of builds may leave open and pass, if there is such a
/// bound. `loss` is the verdict that it would get, and `threshold` is that of its metric.
std::optional<double> bound_on_hidden(Settings const& settings, Verdict loss, double threshold);

/// Returns the settings that differ from their defaults, each as text that reads back unchanged.
Named<std::string> changed_settings(Settings const& settings);

}  // namespace benchdock::host
