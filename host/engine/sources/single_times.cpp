// Times single iterations: in a few long workers for a histogram, and in more and shorter ones for
// a verdict on the 99th percentile.
#include <fmt/format.h>

#include <ranges>

#include "engine/sources/extra_source.hpp"

namespace benchdock::host {
namespace {

/// A command's every run is timed by itself anyway.
bool has_single_turns(Samples const& samples) { return samples.kind == WorkKind::command; }

LatencyCounts counts_of(std::span<Turns const> rounds) {
  LatencyCounts counts;
  for (auto const& turn : rounds | std::views::join) counts.add(turn.time_ns);
  return counts;
}

double iteration_ns(Samples const& samples) { return samples.totals.elapsed_ns / samples.granted; }

std::string obstacle_to_single_times(Subject const& subject, Samples const& samples) {
  constexpr double min_clock_reads = 4;
  if (has_single_turns(samples)) return "";
  if (samples.kind != WorkKind::plugin || samples.repeats_setup)
    return "its library runs the loop itself";
  if (samples.clock == ClockKind::gpu || samples.worker_result.concurrency > 1)
    return "its iterations overlap";
  if (samples.clock == ClockKind::wall &&
      samples.totals.time_ns < min_clock_reads *
                                   subject.launcher.runner().timer_costs().clock_read_ns *
                                   samples.totals.iterations)
    return "an iteration is too short to time singly; do several in the body";
  return "";
}

/// A cost such as a rehash comes late in a process's life, so there are few workers, and long ones.
class LatencySource final : public ExtraSource {
 public:
  bool serves(std::string_view /*metric*/) const override { return false; }

  bool is_asked_for(Settings const& settings, Samples const& /*measured*/) const override {
    return settings.latency;
  }

  std::string obstacle(Subject const& subject, Samples const& measured) const override {
    return obstacle_to_single_times(subject, measured);
  }

  SourceRounds rounds(Settings const& settings,
                      std::span<Samples const* const> measured) const override {
    constexpr std::size_t workers = 2;
    return {.fewest = has_single_turns(*measured.front()) ? 0 : workers,
            .length = settings.time / workers,
            .times_singly = true};
  }

  std::string take(Subject const& /*subject*/, Samples& extra, Samples& measured) const override {
    measured.latencies = has_single_turns(measured) ? counts_of(measured.series) : extra.latencies;
    return "";
  }

  char const* lack() const override { return "there is no latency, as "; }
};

class TailSource final : public ExtraSource {
 public:
  bool serves(std::string_view metric) const override {
    return source_of(metric) == MetricSource::single_times;
  }

  std::string obstacle(Subject const& subject, Samples const& measured) const override {
    constexpr double max_times = 3;
    Nanoseconds const shortest(min_iterations * iteration_ns(measured));
    if (shortest <= max_times * subject.settings.time)
      return obstacle_to_single_times(subject, measured);
    return fmt::format("it needs {} iterations in each worker; raise --time to {:.2g}s",
                       min_iterations, 1.1 * Seconds(shortest / max_times).count());
  }

  SourceRounds rounds(Settings const& settings,
                      std::span<Samples const* const> measured) const override {
    constexpr double share_for_each = 0.01;
    SourceRounds rounds{.fewest = static_cast<std::size_t>(settings.processes),
                        .length = share_for_each * settings.time,
                        .times_singly = true};
    double slowest_ns = 1;
    for (auto const* const member : measured)
      slowest_ns = std::max(slowest_ns, iteration_ns(*member));
    rounds.iterations = std::max<std::int64_t>(
        min_iterations, settings.iterations.value_or(
                            std::llround(Nanoseconds(rounds.length).count() / slowest_ns)));
    return rounds;
  }

  std::string take(Subject const& subject, Samples& extra, Samples& measured) const override {
    auto const counts = has_single_turns(extra) ? counts_of(std::span(extra.series).last(1))
                                                : std::exchange(extra.latencies, {});
    if (counts.counts.empty()) return "";
    // Two times that fall into neighbouring buckets may be all but equal.
    auto const p99 = counts.quantile(0.99);
    extra.add_reading("p99", {p99, p99 * (start_of_bucket(1.5) - 1)});
    if (!subject.settings.latency) measured.latencies.add(counts);
    return "";
  }

  char const* lack() const override { return "there is no p99, as "; }

 private:
  static constexpr std::int64_t min_iterations = 100;
};

}  // namespace

ExtraSource const& latency_source() {
  static LatencySource const source;
  return source;
}

ExtraSource const& tail_source() {
  static TailSource const source;
  return source;
}

}  // namespace benchdock::host
