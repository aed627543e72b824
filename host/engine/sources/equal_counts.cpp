// Work that leaks, or that fills a container, holds more memory the more iterations it runs. A
// faster side would then seem to need more. So a change of peak memory between sides that ran
// different counts is measured again, with one count for all.
#include "analysis/assemble.hpp"
#include "engine/measure/allowance.hpp"
#include "engine/sources/extra_source.hpp"
#include "verdict/metric_evidence.hpp"

namespace benchdock::host {
namespace {

constexpr char const* memory_name = "peak_memory";

double iterations_in_a_worker(Samples const& samples) {
  auto const* const readings = find_named(samples.readings, memory_name);
  return samples.granted / std::max<double>(1, readings != nullptr ? readings->values.size() : 0);
}

class EqualCountsSource final : public ExtraSource {
 public:
  bool serves(std::string_view metric) const override { return metric == memory_name; }

  bool is_needed(Group const& group, std::vector<Samples> const& measured) const override {
    auto const comparison = comparison_of(group, measured, 1);
    auto const reference = reference_of(comparison);
    if (!reference || measured[*reference].has_whole_runs()) return false;
    for (auto const& [metric, policy] : comparison.metrics) {
      for (auto const& member : serves(metric.name) ? measured : std::span<Samples const>()) {
        auto const found = evidence_on(metric, measured[*reference], member);
        auto const counts =
            iterations_in_a_worker(member) / iterations_in_a_worker(measured[*reference]);
        if (found && decide(found->evidence, policy).verdict != Verdict::same &&
            std::abs(counts - 1) > policy.threshold)
          return true;
      }
    }
    return false;
  }

  SourceRounds rounds(Settings const& settings,
                      std::span<Samples const* const> measured) const override {
    SourceRounds rounds{.fewest = min_pairs_for_a_change,
                        .length = settings.time / workers_in_time};
    auto fewest = std::numeric_limits<double>::max();
    for (auto const* const member : measured)
      fewest = std::min(fewest, iterations_in_a_worker(*member));
    rounds.iterations = std::max<std::int64_t>(1, std::llround(fewest));
    rounds.warmup = 1;
    // A program that takes no count comes close to it if it gets its share of the time.
    for (auto const* const member : measured)
      rounds.shares.push_back(fewest / iterations_in_a_worker(*member));
    return rounds;
  }

  char const* lack() const override { return "there is no peak memory to compare, as "; }
};

}  // namespace

ExtraSource const& equal_counts_source() {
  static EqualCountsSource const source;
  return source;
}

}  // namespace benchdock::host
