// Measures a plan's groups one after another, and saves the results after each group.
#include "engine/execution.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <list>

#include "analysis/assemble.hpp"
#include "engine/errors.hpp"
#include "engine/explain.hpp"
#include "engine/measure/advice.hpp"
#include "engine/measure/child_tasks.hpp"
#include "engine/measure/group.hpp"
#include "engine/measure/latency.hpp"
#include "engine/measure/long_loops.hpp"
#include "engine/resume.hpp"
#include "model/result_index.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

void require_allowed_cpus(Plan const& plan, Cpus const& allowed) {
  for (auto const& group : plan.groups) {
    for (int const cpu : group.settings->cpus) {
      if (allowed.contains(cpu)) continue;
      throw InputError(
          fmt::format("cpus: CPU {} is not one that benchdock may use here; those are {}", cpu,
                      fmt::join(allowed, ",")));
    }
  }
}

/// Groups that were in doubt finish last, but the results file lists groups in the plan's order.
void sort_by_position(Results& results) {
  if (std::ranges::is_sorted(results.results, {}, &Result::position)) return;
  ResultIndex const index(results);
  std::ranges::stable_sort(results.comparisons, {}, [&](Comparison const& comparison) {
    auto const* const result = index.either(comparison);
    return result != nullptr ? result->position : 0;
  });
  std::ranges::stable_sort(results.results, {}, &Result::position);
}

/// One pass over a plan, which measures each group that is not yet in the results.
class Execution {
 public:
  Execution(RunRequest const& request, PlannedRun& planned, Services const& services,
            std::optional<Recorder>& recorder, Results& results)
      : request_(request),
        plan_(planned.plan),
        sides_(planned.sides),
        services_(services),
        recorder_(recorder),
        results_(results) {}

  void run() {
    std::set<std::int64_t> finished;
    for (auto const& result : results_.results) finished.insert(result.position);
    std::size_t instances = 0;
    for (auto const& group : plan_.groups)
      instances += finished.contains(group.position) ? 0 : group.members.size();

    services_.observer.on_measuring(instances);
    if (recorder_) recorder_->record(results_);
    for (auto const& group : plan_.groups) {
      if (!finished.contains(group.position)) measure(group);
    }
    settle_doubts();
    results_.complete = true;
    launcher_.retire_idle_workers();
  }

 private:
  /// Finishes the group, or puts it aside if it is in doubt when its time is up.
  void measure(Group const& group) {
    throw_if_stopped(services_.stop);
    services_.observer.on_group_progress(group, 0);
    bool const only_checks = results_.mode == Mode::check;
    if (request_.in_process)
      return finish(group, measure_in_process(group, launcher_, only_checks));
    if (only_checks) return finish(group, check_group(group, launcher_));

    auto& measurement = in_doubt_.emplace_back(group, plan_.comparisons, launcher_);
    measurement.measure();
    time_saved_ += std::max(Seconds{}, measurement.allowance() - measurement.time_used());
    if (measurement.is_in_doubt()) return;
    finish(group, measurement.finish());
    in_doubt_.pop_back();
  }

  /// Shares the time that settled groups have saved among the groups that were put aside.
  void settle_doubts() {
    // One group's share is limited, as its ratio may lie too near the threshold to settle.
    constexpr double max_allowances = 4;
    for (; !in_doubt_.empty(); in_doubt_.pop_front()) {
      auto& measurement = in_doubt_.front();
      auto const before = measurement.time_used();
      auto const extra =
          std::min(time_saved_ / in_doubt_.size(), max_allowances * measurement.allowance());
      if (extra > Seconds{}) measurement.measure(extra);
      time_saved_ -= measurement.time_used() - before;
      finish(measurement.group(), measurement.finish());
    }
  }

  void finish(Group const& group, std::vector<Samples> samples) {
    add(group, std::move(samples));
    if (recorder_) recorder_->record(results_);
    services_.observer.on_group_done(group, std::span(results_.results).last(group.members.size()));
  }

  /// All members fail, since a failure of the baseline alone would pass the gate.
  void fail_if_mixed_up(Group const& group, std::vector<Samples>& samples) const {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      auto const message =
          sides_.find_mix_up(group.members[i].side, samples[i].worker_result.files);
      if (!message) continue;
      for (auto& member : samples) member.fail(Status::error, *message);
    }
  }

  void add(Group const& group, std::vector<Samples> samples) {
    fail_if_mixed_up(group, samples);
    compare_outputs(group, samples);
    bool const has_workers = results_.mode != Mode::check && !request_.in_process;
    if (has_workers && results_.mode == Mode::compare) try_long_loops(group, launcher_, samples);
    if (has_workers && group.settings->latency) measure_latencies(group, launcher_, samples);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      warn_of_doubtful_time(samples[i], *group.settings, services_.runner);
      samples[i].ran_own_files = std::ranges::any_of(
          samples[i].worker_result.files,
          [&](LoadedFile const& file) { return sides_.owns(group.members[i].side, file.path); });
    }
    auto const first = results_.results.size();
    auto const first_comparison = results_.comparisons.size();
    assemble(group, samples, plan_.comparisons, !request_.in_process, results_);
    if (has_workers && request_.explain) {
      explainer_.explain(group, samples, results_.mode == Mode::compare,
                         std::span(results_.results).subspan(first),
                         std::span(results_.comparisons).subspan(first_comparison));
    }
    for (std::size_t i = 0; i < samples.size(); ++i) {
      auto const& instance = group.members[i];
      auto& result = results_.results[first + i];
      if (!results_.machines.empty()) result.machine = results_.machines.size() - 1;
      bool const has_run = !launcher_.excuse_of(instance);
      launcher_.note_outcome(instance, result.status);
      if (is_failure(result.status) && has_run && request_.repeat_command) {
        result.repeat = request_.repeat_command(
            reproduction_of(instance, *group.settings, samples[i], launcher_));
      }
      for (auto const& [name, fact] : samples[i].worker_result.facts)
        set_named(results_.context.facts, name, fact);
      for (auto const& name : samples[i].worker_result.plugins) note_loaded(name, instance.side);
    }
  }

  /// Records a plugin that a worker loaded. The plan may not know of it, because a case can call
  /// any plugin's op.
  void note_loaded(std::string const& name, std::size_t side) {
    if (!noted_.emplace(side, name).second) return;
    try {
      sides_.catalog(side).load(name);
      results_.context.plugins = sides_.plugin_records();
    } catch (InputError const& error) {
      services_.observer.on_warning(error.what());
    }
  }

  RunRequest const& request_;
  Plan const& plan_;
  Sides& sides_;
  Services const& services_;
  std::optional<Recorder>& recorder_;
  Results& results_;
  Launcher launcher_ = sides_.launcher();
  Explainer explainer_{launcher_};
  std::set<std::pair<std::size_t, std::string>> noted_;
  std::list<GroupMeasurement> in_doubt_;
  Seconds time_saved_{};
};

}  // namespace

Results execute(RunRequest const& request, PlannedRun& planned, Services const& services,
                Results results) {
  require_allowed_cpus(planned.plan, services.runner.allowed_cpus());
  std::optional<Recorder> recorder;
  if (request.out) recorder.emplace(resolve_path(*request.out));
  if (auto earlier = request.resume && recorder ? recorder->earlier() : std::nullopt) {
    resume_from(std::move(*earlier), planned.sides, results);
    services.observer.on_notice("resuming after " +
                                count_of(results.results.size(), "finished instance"));
  }
  if (auto const busy =
          results.mode == Mode::check ? std::nullopt : busy_machine_warning(services.runner.load()))
    results.warnings.push_back(*busy);
  services.warn_of_all(results.warnings);

  try {
    Execution(request, planned, services, recorder, results).run();
  } catch (Stopped const&) {
    return finish_run(std::move(results), recorder);
  } catch (std::exception const& error) {
    return finish_run(std::move(results), recorder, {error.what()});
  }
  return finish_run(std::move(results), recorder);
}

Results finish_run(Results results, std::optional<Recorder>& recorder,
                   std::vector<std::string> errors) {
  sort_by_position(results);
  // A run that failed before its first result must not replace an older file with an empty one.
  bool is_saved = recorder && (errors.empty() || !results.results.empty());
  try {
    if (is_saved) recorder->finish(results);
  } catch (std::exception const& error) {
    is_saved = false;
    errors.emplace_back(error.what());
  }
  if (!errors.empty()) throw RunError(std::move(errors), std::move(results), is_saved);
  return results;
}

}  // namespace benchdock::host
