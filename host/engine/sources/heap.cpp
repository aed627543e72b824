// Counts in workers that have worker/programs/count_allocations.c preloaded. All the members of a
// group run the same number of iterations, so that the same code gives exactly the same count.
#include <bit>

#include "engine/sources/extra_source.hpp"
#include "engine/sources/own_allocator.hpp"

namespace benchdock::host {
namespace {

/// A worker counts for about this share of `time`.
constexpr double share_for_counting = 0.01;

/// Most short cycles fit into this many iterations a whole number of times.
constexpr std::uint64_t whole_cycles = 60;

/// Slow iterations are counted for longer, but only up to this share of those that were timed.
constexpr double share_of_timed = 0.05;

constexpr std::int64_t max_single_iterations = 1000;

std::int64_t iterations_to_count(Seconds time, std::span<Samples const* const> measured) {
  constexpr double counting_cost_ns = 100;
  auto count = std::numeric_limits<double>::max();
  for (auto const* const member : measured) {
    auto const& totals = member->totals;
    auto const cost_ns =
        (member->repeats_setup ? totals.unpaused_ns : totals.elapsed_ns) / member->granted;
    count =
        std::min(count, std::max(Nanoseconds(time).count() / (cost_ns + counting_cost_ns),
                                 std::min<double>(whole_cycles, share_of_timed * member->granted)));
  }
  auto const whole = std::max<std::uint64_t>(std::llround(count), 1);
  return static_cast<std::int64_t>(
      whole < whole_cycles ? whole : whole_cycles * std::bit_floor(whole / whole_cycles));
}

class HeapSource final : public ExtraSource {
 public:
  bool serves(std::string_view metric) const override {
    return source_of(metric) == MetricSource::heap;
  }

  bool is_asked_for(Settings const& settings, Samples const& measured) const override {
    return settings.allocations || measured.counts_allocations;
  }

  std::string obstacle(Subject const& subject, Samples const& /*measured*/) const override {
    return find_static_program(work_of(subject.plugin()).code_files(subject));
  }

  SourceRounds rounds(Settings const& settings,
                      std::span<Samples const* const> measured) const override {
    SourceRounds rounds{.length = share_for_counting * settings.time, .kind = RunKind::counting};
    rounds.iterations = settings.iterations.value_or(iterations_to_count(rounds.length, measured));
    // A case's warm-up goes one iteration at a time, which gives the peak of a single one.
    bool const is_dear_singly = std::ranges::any_of(measured, [](Samples const* member) {
      return member->repeats_setup || member->worker_result.concurrency > 1;
    });
    rounds.warmup = measured.front()->kind != WorkKind::plugin ? 0
                    : is_dear_singly                           ? 1
                                     : std::clamp<std::int64_t>(*rounds.iterations / 2, 1,
                                                                max_single_iterations);
    return rounds;
  }

  std::string take(Subject const& subject, Samples& extra, Samples& /*measured*/) const override {
    auto const* const count = find_named(extra.worker_result.readings, "allocations");
    if (count == nullptr) return "its worker gave no count";
    auto const& work = work_of(subject.plugin());
    auto files = work.code_files(subject);
    // A command's worker names the files of all the other commands too.
    for (auto const& file : extra.worker_result.files) {
      if (work.abilities().kind != WorkKind::command) files.emplace_back(file.path);
    }
    return find_own_allocator(files, count->value);
  }

  char const* lack() const override { return "allocations could not be counted: "; }
};

}  // namespace

ExtraSource const& heap_source() {
  static HeapSource const source;
  return source;
}

}  // namespace benchdock::host
