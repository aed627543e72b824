// The values that describe a metric, what is asked of it, and what was found.
// docs/reference/metrics.md says how they are used.
#pragma once

#include <optional>
#include <string>

#include "model/verdict.hpp"

namespace benchdock::host {

/// Which way a metric improves. The first two are the BD_BETTER_ constants. A plain counter's
/// direction is `unknown`, so any change of it is for the worse.
enum class Better { lower, higher, unknown };
constexpr auto names(Better /*tag*/) { return std::array{"lower", "higher", "unknown"}; }

/// A quantity that can get a verdict.
struct Metric {
  std::string name;
  std::string unit;
  Better better = Better::lower;
  double step = 0;  // if its values were printed, what their last digit is worth
};

inline constexpr char const* time_name = "time";

/// What a manifest or a flag says of one metric. Naming a metric declares it.
struct MetricRule {
  std::optional<double> threshold;
  std::optional<Better> better;
  std::optional<std::string> unit;
  bool is_off = false;  // the metric is not declared, even if its case declares it
};

/// A limit that a manifest's `expect` sets on a metric.
struct Bound {
  std::string metric;
  bool is_max = false;
  double limit = 0;
  std::string unit;  // if it is empty, the limit is in the metric's own unit

  bool operator==(Bound const&) const = default;
};

/// One metric of one result.
struct MetricValue {
  /// The mean over the workers. Both ends equal the estimate if the metric is exact.
  Interval mean;
  std::string unit;
  Better better = Better::unknown;
  bool is_declared = false;
  std::optional<double> threshold;  // set if it is declared, expected or traded off
  double resolution = 0;            // a difference up to this size says nothing about the code
};

/// A metric's value on the two sides of a comparison.
struct MetricPair {
  std::optional<double> baseline;
  std::optional<double> candidate;
  std::string unit;
};

/// A change that gets no verdict, as its metric is not declared.
struct MetricChange {
  MetricPair values;
  std::optional<Interval> ratio;  // there is none if a value is 0, or if their signs differ
};

struct MetricComparison : MetricChange {
  Verdict verdict = Verdict::unsure;
  double threshold = 0;
  std::string message;
  bool undecided = false;
};

void fields(Metric& value, auto&& field) {
  field("name", value.name);
  field("unit", value.unit);
  field("better", value.better);
  field("step", value.step);
}

}  // namespace benchdock::host
