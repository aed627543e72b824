// Words the warning about starved threads, and withdraws the verdicts that they put in doubt.
#include "analysis/starvation.hpp"

#include <fmt/format.h>

#include "stats/turns.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

/// Less of a wait than this share of the time leaves the threads running side by side.
constexpr double notable_share = 0.1;

/// A thread's CPU time includes its spinning, which varies. A smaller factor could be that alone.
constexpr double notable_factor = 1.2;

bool was_starved(Samples const& samples) { return starved_share(samples.series) > notable_share; }

/// The CPU time of one iteration, on the measuring thread and on the others together.
struct Division {
  double first_ns = 0;
  double others_ns = 0;

  double total_ns() const { return first_ns + others_ns; }
};

Division division_of(Samples const& samples) {
  return {samples.totals.thread_cpu_ns / samples.granted,
          samples.totals.other_cpu_ns / samples.granted};
}

/// Returns whether work moved from the other threads to the first.
bool moves_to_first(Division const& from, Division const& to) {
  return to.first_ns > notable_factor * from.first_ns &&
         from.others_ns > notable_factor * to.others_ns;
}

}  // namespace

void note_starvation(Samples const& samples, Result& result) {
  if (!result.time_ns || !was_starved(samples)) return;
  result.warnings.push_back(fmt::format(
      "its threads had to wait for other programs for at least {} of the time, which can hide a "
      "change in how well they overlap, or in how long they sleep; measure it on idle cores",
      format_percent(starved_share(samples.series))));
}

void doubt_starved(Samples const& baseline, Samples const& candidate, Comparison& comparison) {
  // A command's first process may be a shell, whose own CPU time says nothing.
  if (!comparison.ratio || candidate.kind == WorkKind::command) return;
  if (!was_starved(baseline) && !was_starved(candidate)) return;
  auto const before = division_of(baseline);
  auto const after = division_of(candidate);
  if (!moves_to_first(before, after) && !moves_to_first(after, before)) return;
  // No overlap helps a side whose first thread alone does more than the whole of the other side.
  if (comparison.verdict == Verdict::slower && after.first_ns > before.total_ns()) return;
  if (comparison.verdict == Verdict::faster && before.first_ns > after.total_ns()) return;
  comparison.verdict = Verdict::unsure;
  comparison.message =
      "work has moved between its threads, and only idle cores can show the effect";
}

}  // namespace benchdock::host
