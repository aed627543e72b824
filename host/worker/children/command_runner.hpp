// Runs the commands of one task, with their input and output.
#pragma once

#include <memory>

#include "protocol/channel.hpp"
#include "support/process.hpp"
#include "worker/programs/heap_page.h"

namespace benchdock::host {

/// What a command is run for. Only a `timed` one may not leave a server running.
enum class CommandRole {
  aside,      // a `prepare` or a `cleanup`
  reference,  // to learn the output that is expected
  warm_up,
  timed,
  empty_shell  // it stays on the CPUs of the run before it
};

struct FinishedCommand {
  ProcessExit exit;
  Slice slice;  // it covers what the command has left running, if that has ended soon after
  bool has_left_process = false;
  std::int64_t peak_memory_bytes = 0;  // 0 if it cannot be told from the worker's
  std::string last_words;              // the end of its standard error
  HeapTotals heap{};                   // set if the task counts allocations
};

class CommandRunner {
 public:
  virtual ~CommandRunner() = default;

  virtual Clock::time_point now() const = 0;

  /// `cpu` is the one to run on, or -1 for all. Throws if the command cannot be started.
  virtual FinishedCommand run(std::vector<std::string> const& words, CommandRole role,
                              int cpu = -1) = 0;

  /// These are about the latest output that was kept for comparing. The second returns words such
  /// as `in line 3: expected "a", found "b"`, or nothing if this runner has run no reference.
  virtual std::string output_digest() = 0;
  virtual std::optional<std::string> difference_from_reference() const = 0;
};

/// The arguments must outlive it.
std::unique_ptr<CommandRunner> real_command_runner(CommandTask const& task,
                                                   SupervisorChannel& channel);

}  // namespace benchdock::host
