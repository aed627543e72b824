// Computes the times and other figures of one group, and has it judged.
#include "analysis/assemble.hpp"

#include <algorithm>

#include "analysis/expectations.hpp"
#include "analysis/layout_notes.hpp"
#include "analysis/metric_verdicts.hpp"
#include "analysis/pareto.hpp"
#include "analysis/starvation.hpp"
#include "analysis/verdict_message.hpp"
#include "stats/latency.hpp"
#include "stats/layouts.hpp"
#include "support/median.hpp"

namespace benchdock::host {
namespace {

/// Returns the parameters with each non-finite real turned into text, as JSON has no infinity.
Params finite_params(Params params) {
  for (auto& [name, value] : params) {
    if (auto const* const real = std::get_if<double>(&value);
        real != nullptr && !std::isfinite(*real)) {
      value = to_text(value);
    }
  }
  return params;
}

double median_counter(Readings const& readings) {
  std::vector<double> values;
  for (auto const& reading : readings.values) {
    if (!std::isnan(reading.value)) values.push_back(reading.value);
  }
  return values.empty() ? std::numeric_limits<double>::quiet_NaN() : median_of(std::move(values));
}

void add_measurements(Samples const& samples, Result& result) {
  result.samples_ns = worker_means(samples.series);
  if (result.samples_ns.empty()) return;
  auto const& totals = samples.totals;
  result.time_ns = interval_of(estimate_time(samples.series, samples.layouts.count));
  result.iterations = std::llround(totals.iterations);
  if (samples.granted > totals.iterations)
    result.dropped_iterations = std::llround(samples.granted - totals.iterations);
  result.measuring_seconds = totals.elapsed_ns / 1e9;

  if (samples.kind == WorkKind::printout) {
    result.pairing = Pairing::whole_turns;
    return;  // What the kernel counts cannot be divided among the cases of a run.
  }
  auto const each = [&](double total) {
    return samples.for_one_iteration(total, totals, samples.granted);
  };
  result.cpu_time_ns = samples.cpu_ns_in(totals, samples.granted);
  if (samples.kind == WorkKind::program) {
    result.pairing = samples.worker_result.observed.needs_whole_turns ? Pairing::whole_turns
                                                                      : Pairing::interleaved;
    return;  // The kernel's other counters cannot be divided between its set-ups and its loops.
  }
  if (samples.kind == WorkKind::command) {
    result.user_time_ns = totals.user_ns / samples.granted;
    result.system_time_ns = totals.system_ns / samples.granted;
  }
  result.page_faults = each(totals.page_faults);
  result.context_switches = each(totals.sleeps + totals.preemptions);
  if (totals.cycles > 0) result.cycles = each(totals.cycles);
  if (totals.instructions > 0) result.instructions = each(totals.instructions);
}

Result result_of(Instance const& instance, Samples const& samples,
                 std::span<WantedMetric const> wanted, Settings const& settings) {
  auto const& worker_result = samples.worker_result;
  Result result{.id = instance.id,
                .case_name = instance.case_name,
                .params = finite_params(instance.params),
                .defines = instance.defines,
                .original_name = worker_result.original_name,
                .status = worker_result.status,
                .message = worker_result.message,
                .warnings = samples.warnings,
                .fault = samples.fault,
                .clock = samples.clock,
                .wall_seconds = samples.wall_seconds};
  result.check_seed = samples.check_seed;
  result.output_digest = worker_result.observed.output_digest;
  result.exit_codes = samples.exit_codes;
  if (!samples.is_ok()) return result;
  result.items = worker_result.items;
  result.bytes = worker_result.bytes;
  result.flops = worker_result.flops;
  result.inputs = worker_result.inputs;
  result.concurrency = worker_result.concurrency;
  if (!samples.peak_is_shared) result.peak_memory_bytes = samples.peak_memory_bytes;
  for (auto const& [name, readings] : samples.readings) {
    if (find_builtin(name) == nullptr)
      result.counters.emplace_back(counter_of_metric(name), median_counter(readings));
  }
  add_metrics(samples, wanted, settings, result);
  if (auto const* const count = find_named(result.metrics, "allocations"))
    result.allocations = count->mean.estimate;
  if (auto const* const bytes = find_named(result.metrics, "allocated_bytes"))
    result.allocated_bytes = bytes->mean.estimate;
  add_measurements(samples, result);
  if (!samples.latencies.counts.empty()) result.latency = summarise(samples.latencies);
  return result;
}

Result result_in(Group const& group, Instance const& instance, Samples const& samples,
                 std::span<WantedMetric const> wanted) {
  auto result = result_of(instance, samples, wanted, *group.settings);
  note_layouts(samples, result);
  note_starvation(samples, result);
  result.settings = changed_settings(instance.settings ? *instance.settings : *group.settings);
  result.position = group.position;
  if (!group.variants.empty()) result.group = group.name;
  result.variants = group.variants;
  result.tradeoff = group.tradeoff;
  return result;
}

}  // namespace

Result unranked_result(Group const& group, Instance const& instance, Samples const& samples) {
  auto result = result_in(group, instance, samples, {});
  result.tradeoff.clear();
  return result;
}

SequentialComparison comparison_of(Group const& group, std::vector<Samples> const& samples,
                                   std::size_t comparisons) {
  auto const& settings = *group.settings;
  SequentialComparison sequential{{},
                                  group.baseline,
                                  static_cast<std::size_t>(settings.processes),
                                  settings.precision,
                                  {settings.threshold, comparisons}};
  sequential.seeks_only_best = group.seeks_only_best;
  sequential.policy.is_gate = group.members.back().side > 0;
  if (sequential.policy.is_gate)
    sequential.policy.max_hidden = bound_on_hidden(settings, Verdict::slower, settings.threshold);
  auto const wanted = wanted_metrics(group, samples);
  sequential.policy.metrics += std::ranges::count(wanted, true, &WantedMetric::is_declared);
  for (auto const& one : wanted) {
    if (one.is_declared)
      sequential.metrics.emplace_back(one.metric, policy_for(one, sequential.policy, settings));
  }
  for (std::size_t i = 0; i < samples.size(); ++i) {
    auto& member = sequential.members.emplace_back();
    auto const& expect = group.members[i].expect;
    if (samples[i].is_ok()) member.samples = &samples[i];
    if (auto const speedup = speedup_over_baseline(group, i)) member.ratio_target = 1 / *speedup;
    if (expect.max_time) member.time_target_ns = Nanoseconds(*expect.max_time).count();
  }
  return sequential;
}

void assemble(Group const& group, std::vector<Samples> const& samples, Judging const& judging,
              Results& results) {
  auto const wanted = wanted_metrics(group, samples);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    auto& result =
        results.results.emplace_back(result_in(group, group.members[i], samples[i], wanted));
    if (!results.sides.empty()) result.side = results.sides[group.members[i].side];
    if (auto const obstacle = obstacle_to_tradeoff(result);
        !obstacle.empty() && result.time_ns && results.mode == Mode::run)
      result.warnings.push_back("it is left out of the trade-off, as " + obstacle);
  }
  auto const members = std::span(results.results).last(samples.size());
  auto sequential = comparison_of(group, samples, judging.comparisons);
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (!members[i].time_ns) sequential.members[i].samples = nullptr;
  }
  compare_members(group, sequential, samples, judging, results);
  if (results.mode == Mode::run) judge_expectations(group, sequential, judging.took_turns, members);
}

void add_unchanged(Group const& group, Instance const& instance, Samples const& samples,
                   bool ran_own_files, Results& part) {
  auto const& baseline = part.results.front();
  auto wanted = wanted_metrics(group, {&samples, 1});
  auto result = result_of(instance, samples, wanted, *group.settings);
  result.settings = baseline.settings;
  result.position = baseline.position;
  result.side = part.sides[instance.side];
  // The group was judged as if this side lacked the instance.
  auto& comparison = *std::ranges::find(part.comparisons, result.side, &Comparison::candidate_side);
  comparison.candidate = instance.id;
  comparison.verdict = Verdict::unchanged;
  comparison.message.clear();
  if (!ran_own_files) {
    comparison.caveats = {Caveat::same_files};
    comparison.message = caveat_words(Caveat::same_files);
  }
  std::erase_if(wanted,
                [](auto const& one) { return source_of(one.metric.name) != MetricSource::files; });
  judge_metrics({baseline}, {result, &samples}, wanted, {.is_gate = true}, *group.settings,
                comparison);
  auto const later = std::ranges::find_if(part.results, [&](Result const& other) {
    return std::ranges::find(part.sides, other.side) > part.sides.begin() + instance.side;
  });
  part.results.insert(later, std::move(result));
}

}  // namespace benchdock::host
