// Turns a comparison of two commits into probes, and tells what a probe shows.
#pragma once

#include "model/result_index.hpp"

namespace benchdock::host {

using Probes = std::vector<Probe>;

/// Returns the probe of time, and then those of the other metrics. They take their id, commits and
/// attempt from `blank`. If `oldest` is given, a command's output is judged against that result's.
Probes probes_of(Comparison const& comparison, ResultIndex const& index, Probe blank,
                 Result const* oldest = nullptr);

/// Returns the probe of a metric on which the comparison behind `of_time` has no verdict.
Probe probe_without(std::string const& metric, Probe const& of_time);

std::vector<std::string> ids_of(Probes const& probes);

inline bool has_changed(Probe const& probe) { return is_change(probe.verdict); }
inline bool fails(Health health) { return health == Health::wrong || health == Health::broken; }
inline bool began_to_fail(Probe const& probe) {
  return probe.before == Health::ok && fails(probe.after);
}

bool is_compared(Probe const& probe);
bool leans_past_threshold(Probe const& probe);
bool could_hide_a_step(Probe const& probe);

/// Returns the largest change that the probe leaves possible. It must have a ratio.
double reach_of(Probe const& probe);

/// Returns the size of the logarithm of its ratio. That is infinite for a change from zero.
double change_of(Probe const& probe);

/// Removes the probes that pass the test, and returns them.
template <class Test>
Probes take_if(Probes& probes, Test const& test) {
  Probes taken;
  std::ranges::copy_if(probes, std::back_inserter(taken), test);
  std::erase_if(probes, test);
  return taken;
}

}  // namespace benchdock::host
