// Gathers the evidence on a metric other than time.
#pragma once

#include "model/samples.hpp"
#include "stats/readings.hpp"
#include "verdict/decide.hpp"

namespace benchdock::host {

struct MetricEvidence {
  Difference difference;
  Evidence evidence;
};

/// Returns nothing unless both have finite readings from workers that took turns.
std::optional<MetricEvidence> evidence_on(Metric const& metric, Samples const& baseline,
                                          Samples const& candidate);

/// This is for two means whose readings are gone. Both must be finite.
MetricEvidence evidence_on(Metric const& metric, MetricValue const& baseline,
                           MetricValue const& candidate);

}  // namespace benchdock::host
