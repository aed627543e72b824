// Measures a plain command: each run of it is one iteration.
#include <algorithm>

#include "model/samples.hpp"
#include "support/median.hpp"
#include "worker/children/command_runner.hpp"
#include "worker/children/measurement.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/heap_counts.hpp"

namespace benchdock::host {
namespace {

class CommandMeasurement final : public ChildMeasurement {
 public:
  /// The instance's first run is untimed. It warms the disk cache, and shows whether there are
  /// threads.
  CommandMeasurement(CommandTask const& task, CommandRunner& runner, WorkerResult& result)
      : task_(task), runner_(runner), result_(result) {
    result.command = task.own.command;
    observed_ = task.observed;
    if (!observed_.has_run && task.reference) run_reference(*task.reference);
    auto const runs = task.warmup.value_or(observed_.has_run ? 0 : 1);
    for (std::int64_t run = 0; run < runs; ++run) run_once(CommandRole::warm_up, -1);
  }

  Slice take_turn(Grant const& grant) override {
    if (grant.length_ns == 0) {
      if (!observed_.has_run) run_once(CommandRole::warm_up, -1);
      return paced(Pace::done, 1);
    }
    if (task_.counts_allocations) return count_allocations();
    auto const began = runner_.now();
    bool const pins = observed_.has_run && !observed_.needs_all_cpus;
    auto slice = run_once(CommandRole::timed, pins ? static_cast<int>(grant.cpu) : -1).slice;
    if (task_.uses_shell) take_off_shell(slice);
    // A run that turns out to have threads was held back by its one CPU.
    if (pins && observed_.needs_all_cpus) return paced(Pace::paused, 0);
    spent_ += runner_.now() - began;
    auto const progress =
        task_.iterations ? ++runs_ / *task_.iterations : spent_.count() / grant.length_ns;
    return paced(progress >= 1 ? Pace::done : Pace::paused, progress, slice);
  }

 private:
  void require_success(FinishedCommand const& finished, std::string const& who,
                       bool ignores_code) const {
    auto const exit = finished.exit;
    if (exit.is_success() || (ignores_code && !exit.by_signal)) return;
    auto const subject = who.empty() ? who : who + (exit.by_signal ? " was " : " ");
    throw ChildFailure(exit.by_signal && who.empty() ? Status::crashed : Status::error,
                       subject + describe_exit(exit), finished.last_words);
  }

  void run_aside(std::vector<std::string> const& words, std::string const& who) {
    if (!words.empty()) require_success(runner_.run(words, CommandRole::aside), who, false);
  }

  void run_reference(CommandLines const& lines) {
    run_aside(lines.prepare, "the first command's prepare");
    require_success(runner_.run(lines.command, CommandRole::reference),
                    "there is no output to compare with, as the first command",
                    task_.ignores_failure);
    run_aside(lines.cleanup, "the first command's cleanup");
    observed_.output_digest = runner_.output_digest();
  }

  FinishedCommand run_once(CommandRole role, int cpu) {
    run_aside(task_.own.prepare, "prepare");
    auto finished = runner_.run(task_.own.command, role, cpu);
    if (!std::exchange(observed_.has_run, true))
      observed_.small_peak_bytes = finished.peak_memory_bytes;
    require_success(finished, "", task_.ignores_failure);
    if (finished.has_left_process) {
      throw ChildFailure(Status::error,
                         "it has left a process running in the background, so its work has no end "
                         "to time; let it wait for that process, or start a server in `prepare`");
    }
    if (task_.ignores_failure)
      ++find_or_add(result_.exit_codes, std::to_string(finished.exit.number));
    result_.peak_memory_bytes = std::max(
        result_.peak_memory_bytes,
        finished.peak_memory_bytes > 0 ? finished.peak_memory_bytes : observed_.small_peak_bytes);
    observed_.needs_all_cpus = observed_.needs_all_cpus || is_threaded(finished.slice);
    if (task_.outlet == CommandOutlet::compared) check_output();
    run_aside(task_.own.cleanup, "cleanup");
    return finished;
  }

  FinishedCommand run_empty_shell() {
    auto empty = task_.own.command;
    empty.back().clear();
    return runner_.run(empty, CommandRole::empty_shell);
  }

  Slice count_allocations() {
    auto const all = run_once(CommandRole::timed, -1).heap;
    HeapUse own{};
    add_stretch(task_.uses_shell ? run_empty_shell().heap.use : HeapUse{}, all.use, own);
    report_heap_use(all, own, 1, true, result_);
    return paced(Pace::done, 1);
  }

  void check_output() {
    auto const digest = runner_.output_digest();
    if (observed_.output_digest.empty()) observed_.output_digest = digest;
    if (digest == observed_.output_digest) return;
    auto const difference = runner_.difference_from_reference();
    throw Error(BD_WRONG, difference ? "its output differs from the first command's " + *difference
                                     : "its output differs from run to run");
  }

  /// Takes off the median time that a shell with nothing to do has taken in this worker.
  void take_off_shell(Slice& slice) {
    constexpr double min_share_left = 0.01;
    for (int runs = empty_shells_.empty() ? 3 : 1; runs > 0; --runs)
      empty_shells_.push_back(run_empty_shell().slice);
    auto const of_shell = [&](double Slice::* member) {
      std::vector<double> values(empty_shells_.size());
      std::ranges::transform(empty_shells_, values.begin(), member);
      return median_of(std::move(values));
    };
    if (slice.elapsed_ns < 2 * of_shell(&Slice::elapsed_ns) && result_.warnings.empty())
      result_.warnings.emplace_back(
          "it takes less time than starting a shell, so its time is rough; run it without one");
    for (auto const member : {&Slice::time_ns, &Slice::elapsed_ns, &Slice::thread_cpu_ns,
                              &Slice::user_ns, &Slice::system_ns, &Slice::page_faults})
      slice.*member = std::max(slice.*member - of_shell(member), min_share_left * slice.*member);
  }

  CommandTask const& task_;
  CommandRunner& runner_;
  WorkerResult& result_;
  Observations& observed_ = result_.observed;
  std::vector<Slice> empty_shells_;
  Nanoseconds spent_{};
  double runs_ = 0;
};

}  // namespace

std::unique_ptr<ChildMeasurement> measure_command(CommandTask const& task, CommandRunner& runner,
                                                  WorkerResult& result) {
  return std::make_unique<CommandMeasurement>(task, runner, result);
}

}  // namespace benchdock::host
