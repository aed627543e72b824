// What a manifest's `expect` asks of an instance, on every machine or on some.
#pragma once

#include <optional>

#include "model/metric.hpp"
#include "support/scalar.hpp"
#include "support/units.hpp"

namespace benchdock::host {

struct Expect {
  /// The least speed-up over each baseline, which is named by its id without settings. There are
  /// several if several entries select the instance. The baseline itself has an item too, so that
  /// an expectation is noticed even if all the other variants were filtered out.
  Named<double> min_speedups;
  std::optional<Seconds> max_time;
  std::vector<Bound> bounds;

  bool is_empty() const { return min_speedups.empty() && !max_time && bounds.empty(); }

  /// Adds further limits. Of two limits on one thing, the stricter stays.
  void add(Expect const& more);
};

/// Has globs for some of a machine's `cpu`, `host` and `system`. A machine fits if each of those
/// matches one of its globs.
using MachinePattern = Named<std::vector<std::string>>;

}  // namespace benchdock::host
