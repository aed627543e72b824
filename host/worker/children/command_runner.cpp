// By default both output streams go to pipes, since tools such as grep do less work when they find
// that they write to /dev/null.
#include "worker/children/command_runner.hpp"

#include <fcntl.h>

#include "support/machine.hpp"
#include "worker/children/output_file.hpp"
#include "worker/children/timed_command.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/heap_counts.hpp"
#include "worker/runtime/timer_state.hpp"

namespace benchdock::host {
namespace {

class RealCommandRunner final : public CommandRunner {
 public:
  RealCommandRunner(CommandTask const& task, SupervisorChannel& channel)
      : task_(task), channel_(channel), knows_memory_(task.observed.has_run) {
    if (is_same_file(task.input, task.output_file))
      raise_error("its output would replace its input, " + task.input.string());
  }

  Clock::time_point now() const override { return Clock::now(); }

  FinishedCommand run(std::vector<std::string> const& words, CommandRole role, int cpu) override {
    channel_.enter(role == CommandRole::aside ? Phase::setting_up : Phase::measuring);
    if (role != CommandRole::empty_shell) set_affinity(cpu >= 0 ? Cpus{cpu} : cpus_);
    auto finished = role == CommandRole::aside ? run_aside(words) : run_with_streams(words, role);
    if (role != CommandRole::timed) orphans_.tolerate_all();
    return finished;
  }

  std::string output_digest() override {
    channel_.enter(Phase::checking);
    return digest_of(output_ ? *output_ : expected_.value());
  }

  std::optional<std::string> difference_from_reference() const override {
    return expected_ ? std::optional(first_difference(*expected_, output_.value())) : std::nullopt;
  }

 private:
  ProcessOptions options_for(std::vector<std::string> const& words,
                             std::vector<int> descriptors) const {
    // The search of the PATH is no part of the command's time.
    bool const is_name = words.at(0).find('/') == std::string::npos;
    return {.words = words,
            .executable = is_name ? find_program(words[0]).value_or("") : "",
            .variables = {task_.variables.begin(), task_.variables.end()},
            .folder = task_.directory,
            .descriptors = std::move(descriptors)};
  }

  /// A server that it starts may go on writing, so its errors go to a file and not to a pipe.
  FinishedCommand run_aside(std::vector<std::string> const& words) {
    OutputFile const errors;
    Process process(options_for(words, {-1, -1, errors.descriptor()}));
    orphans_.await(process.id());
    return {.exit = process.wait(), .last_words = errors.tail()};
  }

  static Descriptor open_stream(Path const& file, int flags, std::string const& action) {
    Descriptor opened(::open(file.c_str(), flags | O_CLOEXEC, 0666));
    if (!opened) raise_error(with_errno("cannot " + action + " " + file.string()));
    return opened;
  }

  FinishedCommand run_with_streams(std::vector<std::string> const& words, CommandRole role) {
    bool const is_real = role != CommandRole::empty_shell;
    Descriptor input;
    Descriptor file;
    OutputPipes pipes;
    int output = -1;
    if (is_real && !task_.input.empty())
      input = open_stream(task_.input, O_RDONLY, "read the input");
    if (task_.outlet == CommandOutlet::pipe) {
      output = pipes.add();
    } else if (is_real && task_.outlet == CommandOutlet::file) {
      file = open_stream(task_.output_file, O_WRONLY | O_CREAT | O_TRUNC, "write the output");
      output = file.get();
    } else if (is_real && task_.outlet == CommandOutlet::compared) {
      auto& kept = role == CommandRole::reference ? expected_ : output_;
      (kept ? *kept : kept.emplace()).clear();
      output = kept->descriptor();
    }
    // An untimed run keeps its errors in any case, for the message if it fails.
    bool const keeps_errors = task_.outlet != CommandOutlet::null || role == CommandRole::warm_up;
    auto options = options_for(words, {input.get(), output, keeps_errors ? pipes.add() : -1});
    std::optional<SharedHeapPage> heap;
    if (task_.counts_allocations) options.variables.insert(heap.emplace().variable());

    bool const is_first = role == CommandRole::warm_up && !std::exchange(knows_memory_, true);
    own_timer = is_real ? timer_running : timer_idle;
    auto finished = is_first ? time_command_from_fork(options, pipes, orphans_)
                             : time_command(options, pipes, orphans_, role == CommandRole::timed);
    own_timer = timer_idle;
    if (heap) finished.heap = (**heap).totals;
    constexpr std::int64_t margin = 1 << 20;
    if (!is_first && task_.warmup != 0 && finished.peak_memory_bytes <= peak_memory() + margin)
      finished.peak_memory_bytes = 0;
    return finished;
  }

  CommandTask const& task_;
  SupervisorChannel& channel_;
  bool knows_memory_;
  Cpus cpus_ = allowed_cpus();
  Orphans orphans_;
  std::optional<OutputFile> output_;
  std::optional<OutputFile> expected_;
};

}  // namespace

std::unique_ptr<CommandRunner> real_command_runner(CommandTask const& task,
                                                   SupervisorChannel& channel) {
  return std::make_unique<RealCommandRunner>(task, channel);
}

}  // namespace benchdock::host
