// Measures a plain command: each run of it is one iteration.
#include <fcntl.h>
#include <unistd.h>
#include <algorithm>

#include "model/samples.hpp"
#include "support/machine.hpp"
#include "support/median.hpp"
#include "support/process.hpp"
#include "worker/children/output_file.hpp"
#include "worker/children/paced_task.hpp"
#include "worker/children/timed_command.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/timer_state.hpp"

namespace benchdock::host {
namespace {

using Words = std::vector<std::string>;

class CommandMeasurement {
 public:
  CommandMeasurement(Task const& task, SupervisorChannel& channel, WorkerResult& result)
      : task_(task), command_(*task.command), channel_(channel), result_(result) {
    result.command = command_.command;
    if (task.cold_cache)
      result.warnings.emplace_back(
          "`cold_cache` has no effect on a command; empty the caches in `prepare`");
    if (command_.keeps_output) output_.emplace();
  }

  /// The instance's first run is untimed. It warms the disk cache, and shows whether there are
  /// threads.
  void warm_up() {
    if (!observed_.has_run && !command_.reference.empty()) {
      expected_.emplace();
      run_aside(command_.reference_prepare, "the first command's prepare");
      channel_.enter(Phase::measuring);
      check_exit(time_command(options_for(command_.reference, &*expected_)).exit,
                 "there is no output to compare with, as the first command",
                 command_.ignores_failure);
      run_aside(command_.reference_cleanup, "the first command's cleanup");
      observed_.output_digest = digest_of(*expected_);
    }
    auto const runs = task_.warmup.value_or(observed_.has_run ? 0 : 1);
    for (std::int64_t run = 0; run < runs; ++run) run_once(-1);
  }

  Slice take_turn(Grant const& grant) {
    if (grant.length_ns == 0) {
      if (!observed_.has_run) run_once(-1);
      return paced(Pace::done, 1);
    }
    auto const began = Clock::now();
    bool const pins = observed_.has_run && !observed_.is_threaded;
    auto slice = run_once(pins ? static_cast<int>(grant.cpu) : -1);
    if (command_.uses_shell) take_off_shell(slice);
    // A run that turns out to have threads was held back by its one CPU.
    if (pins && observed_.is_threaded) return paced(Pace::paused, 0);
    spent_ += Clock::now() - began;
    auto const progress =
        task_.iterations ? ++runs_ / *task_.iterations : spent_.count() / grant.length_ns;
    return paced(progress >= 1 ? Pace::done : Pace::paused, progress, slice);
  }

 private:
  ProcessOptions options_for(Words const& words, OutputFile const* output,
                             bool reads_input = true) {
    bool const has_input = reads_input && !command_.input.empty();
    input_ = Descriptor(has_input ? ::open(command_.input.c_str(), O_RDONLY | O_CLOEXEC) : -1);
    if (has_input && !input_)
      raise_error(with_errno("cannot read the input " + command_.input.string()));
    errors_.clear();
    if (output != nullptr) output->clear();
    // The search of the PATH is no part of the command's time.
    bool const is_name = words.at(0).find('/') == std::string::npos;
    return {.words = words,
            .executable = is_name ? find_program(words[0]).value_or("") : "",
            .variables = {command_.variables.begin(), command_.variables.end()},
            .folder = command_.directory,
            .descriptors = {input_.get(), output != nullptr ? output->descriptor() : -1,
                            errors_.descriptor()}};
  }

  void check_exit(ProcessExit const& exit, std::string const& who, bool ignores_code) const {
    if (!exit.by_signal && (exit.number == 0 || ignores_code)) return;
    throw ChildFailure(exit.by_signal && who.empty() ? Status::crashed : Status::error,
                       who +
                           (who.empty()      ? ""
                            : exit.by_signal ? " was "
                                             : " ") +
                           describe_exit(exit),
                       errors_.tail());
  }

  void run_aside(Words const& words, std::string const& who) {
    if (words.empty()) return;
    channel_.enter(Phase::setting_up);
    check_exit(Process(options_for(words, nullptr, false)).wait(), who, false);
  }

  Slice run_once(int cpu) {
    if (!command_.prepare.empty()) set_affinity(cpus_);
    run_aside(command_.prepare, "prepare");
    auto const options = options_for(command_.command, output_ ? &*output_ : nullptr);
    channel_.enter(Phase::measuring);
    set_affinity(cpu >= 0 ? Cpus{cpu} : cpus_);
    bool const is_first = !std::exchange(observed_.has_run, true) && task_.warmup != 0;
    own_timer = timer_running;
    auto const finished = is_first ? time_command_from_fork(options) : time_command(options);
    own_timer = timer_idle;
    check_exit(finished.exit, "", command_.ignores_failure);
    if (constexpr int not_found = 127;
        finished.exit.number == not_found && result_.warnings.empty())
      result_.warnings.emplace_back(
          "it exits with 127, as a shell does when it finds no such command");
    if (is_first || task_.warmup == 0 || finished.peak_memory_bytes > peak_memory() + (1 << 20))
      result_.peak_memory_bytes = std::max(result_.peak_memory_bytes, finished.peak_memory_bytes);
    observed_.is_threaded = observed_.is_threaded || is_threaded(finished.slice);
    if (output_) check_output();
    run_aside(command_.cleanup, "cleanup");
    return finished.slice;
  }

  void check_output() {
    channel_.enter(Phase::checking);
    auto const digest = digest_of(*output_);
    if (observed_.output_digest.empty()) observed_.output_digest = digest;
    if (digest == observed_.output_digest) return;
    throw Error(BD_WRONG, expected_ ? "its output differs from the first command's " +
                                          first_difference(*expected_, *output_)
                                    : "its output differs from run to run");
  }

  /// Takes off the median time that a shell with nothing to do has taken in this worker.
  void take_off_shell(Slice& slice) {
    constexpr double min_share_left = 0.01;
    auto const options = options_for({command_.command[0], "-c", ""}, nullptr, false);
    for (int runs = empty_shells_.empty() ? 3 : 1; runs > 0; --runs)
      empty_shells_.push_back(time_command(options).slice);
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

  Task const& task_;
  CommandTask const& command_;
  SupervisorChannel& channel_;
  WorkerResult& result_;
  Observations& observed_ = result_.observed;
  Cpus cpus_ = allowed_cpus();
  Descriptor input_;
  OutputFile errors_;
  std::optional<OutputFile> output_;
  std::optional<OutputFile> expected_;
  std::vector<Slice> empty_shells_;
  Nanoseconds spent_{};
  double runs_ = 0;
};

}  // namespace

void measure_command(Task const& task, SupervisorChannel& channel, WorkerResult& result) {
  CommandMeasurement measurement(task, channel, result);
  measurement.warm_up();
  for (auto grant = channel.begin({.paces_itself = true}); grant.count > 0;)
    grant = channel.next(measurement.take_turn(grant));
}

}  // namespace benchdock::host
