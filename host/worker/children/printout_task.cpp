// The output is read only after the program has ended, so that reading does not disturb it. Nor is
// the program pinned to one CPU, as it may choose its threads, and name its cases, by their number.
#include "worker/children/printout_task.hpp"

#include "model/placeholders.hpp"
#include "support/machine.hpp"
#include "support/scratch_folder.hpp"
#include "support/text.hpp"
#include "worker/children/harness.hpp"
#include "worker/children/measurement.hpp"
#include "worker/children/timed_command.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/heap_counts.hpp"
#include "worker/runtime/timer_state.hpp"

namespace benchdock::host {
namespace {

class PrintoutRun {
 public:
  PrintoutRun(PrintoutTask const& task, WorkerResult& result) : task_(task), result_(result) {
    options_ = {.words = {task.program.path}, .folder = task.program.directory};
    auto params = task.params;
    params.emplace_back(scratch_placeholder, scratch_.path().string());
    for (auto const& word : task.program.arguments) options_.words.push_back(fill_in(word, params));
    for (auto const& [name, value] : task.program.variables)
      options_.variables[name] = fill_in(value, params);
    result.command = options_.words;
    result.variables = {options_.variables.begin(), options_.variables.end()};
  }

  /// Returns its elapsed time.
  double run() {
    auto options = options_;
    OutputPipes pipes;
    options.descriptors = {-1, pipes.add(&output_), pipes.add(&errors_)};
    std::optional<SharedHeapPage> heap;
    if (task_.counts_allocations) options.variables.insert(heap.emplace().variable());
    Orphans orphans;
    own_timer = timer_running;
    // A profile would have the fork in it.
    auto const finished = task_.is_profiled ? time_command(options, pipes, orphans, false)
                                            : time_command_from_fork(options, pipes, orphans);
    own_timer = timer_idle;
    exit_ = finished.exit;
    result_.peak_memory_bytes = finished.peak_memory_bytes;
    if (heap) report_heap_use((**heap).totals, (**heap).totals.use, 1, true, result_);
    return finished.slice.elapsed_ns;
  }

  void require_success() const {
    if (exit_.is_success() || (task_.program.ignores_failure && !exit_.by_signal)) return;
    throw ChildFailure(exit_.by_signal ? Status::crashed : Status::error, describe_exit(exit_),
                       last_words());
  }

  std::vector<Figure> read() const {
    auto const path_of = [](OutputFile const& file) {
      return "/proc/self/fd/" + std::to_string(file.descriptor());
    };
    return read_printout(task_.program, task_.is_listing ? BD_PRINTOUT_LISTING : BD_PRINTOUT_SAMPLE,
                         path_of(output_).c_str(), path_of(errors_).c_str());
  }

  std::string last_words() const {
    return std::string(trim(output_.tail() + "\n" + errors_.tail()));
  }

 private:
  PrintoutTask const& task_;
  WorkerResult& result_;
  // A trace would take the folders of other processes for files that the program uses.
  ScratchFolder scratch_{task_.is_listing ? ScratchFolder::Abandoned::are_removed
                                          : ScratchFolder::Abandoned::are_left};
  ProcessOptions options_;
  OutputFile output_;
  OutputFile errors_;
  ProcessExit exit_;
};

}  // namespace

JobResult run_task(PrintoutTask const& task, SupervisorChannel& channel) {
  JobResult done;
  auto& printout = done.printout.emplace();
  attempt_with_child(done.worker_result, [&] {
    PrintoutRun run(task, done.worker_result);
    auto const cpus = allowed_cpus();
    auto const grant = task.is_listing ? Grant{.count = 1} : channel.begin({});
    if (grant.count == 0) return;
    set_affinity(cpus);  // A grant pins the worker, and the program would inherit that.
    channel.enter(Phase::measuring);
    auto const elapsed_ns = run.run();
    // The profiler must have let go of the worker before it reads the output, and exits.
    if (task.is_profiled) channel.next(paced(Pace::done, 1));
    channel.enter(Phase::checking);
    if (grant.length_ns > 0) printout.elapsed_ns = elapsed_ns;
    printout.last_words = run.last_words();
    // A failure of the program explains why a figure is missing, so it is told first.
    auto const status = guarded([&] { printout.figures = run.read(); });
    std::string const failure = last_failure();
    run.require_success();
    if (status != BD_OK) throw ChildFailure(Status::error, failure, printout.last_words);
  });
  return done;
}

}  // namespace benchdock::host
