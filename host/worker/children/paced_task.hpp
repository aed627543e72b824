// Runs a task whose work is a child process, and which therefore paces itself.
#pragma once

#include "protocol/channel.hpp"

namespace benchdock::host {

/// Thrown when the child crashes, fails or passes a limit.
struct ChildFailure : std::runtime_error {
  ChildFailure(Status how, std::string const& message, std::string last_words = {})
      : std::runtime_error(message), status(how), output(std::move(last_words)) {}

  Status status;
  std::string output;
};

/// Each of these two fills in `result` as it goes, and throws ChildFailure or Error.
void measure_program(Task const& task, SupervisorChannel& channel, WorkerResult& result);
void measure_command(Task const& task, SupervisorChannel& channel, WorkerResult& result);

/// Lists or measures the task's program, or measures its command.
JobResult run_paced_task(Task const& task, SupervisorChannel& channel);

inline Slice paced(Pace pace, double progress, Slice slice = {}) {
  slice.pace = static_cast<double>(pace);
  slice.progress = progress;
  return slice;
}

}  // namespace benchdock::host
