// A source of figures that the timed workers cannot give, and that gets workers of its own.
#pragma once

#include "engine/measure/group.hpp"
#include "model/metric_table.hpp"

namespace benchdock::host {

/// The rounds that a source needs. More follow while one of its metrics has no verdict.
struct SourceRounds {
  std::size_t fewest = 1;
  Seconds length{};
  RunKind kind = RunKind::usual;
  std::optional<std::int64_t> iterations;  // these two take the place of the settings
  std::optional<std::int64_t> warmup;
  bool times_singly = false;
  std::vector<double> shares;  // of `length`, for each member that takes part; empty for all of it
};

class ExtraSource {
 public:
  virtual ~ExtraSource() = default;

  virtual bool serves(std::string_view metric) const = 0;

  /// Returns whether all the members need it. By default they do if it serves a wanted metric.
  virtual bool is_needed(Group const& group, std::vector<Samples> const& measured) const;

  /// Returns whether it is to run for this member in any case.
  virtual bool is_asked_for(Settings const& /*settings*/, Samples const& /*measured*/) const {
    return false;
  }

  /// Returns why it cannot serve the instance, or an empty string.
  virtual std::string obstacle(Subject const& /*subject*/, Samples const& /*measured*/) const {
    return "";
  }

  /// `measured` are the samples of the members that take part, of which there is at least one.
  virtual SourceRounds rounds(Settings const& settings,
                              std::span<Samples const* const> measured) const = 0;

  /// Is called after each round, with all that the member's extra workers have found. It may add to
  /// both. Returns why those findings cannot be trusted, or an empty string.
  virtual std::string take(Subject const& /*subject*/, Samples& /*extra*/,
                           Samples& /*measured*/) const {
    return "";
  }

  /// Returns the words that come before an obstacle in a warning.
  virtual char const* lack() const = 0;
};

/// Counts allocations, and finds the peak of the heap.
ExtraSource const& heap_source();
/// Reads the peak memory again, if the members have run different numbers of iterations.
ExtraSource const& equal_counts_source();
/// Times single iterations for the setting `latency`.
ExtraSource const& latency_source();
/// Times single iterations for the metric `p99`.
ExtraSource const& tail_source();

}  // namespace benchdock::host
