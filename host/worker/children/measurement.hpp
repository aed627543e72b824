// The worker's side of work that runs in a child, and that therefore paces itself. A measurement is
// a state machine. It starts no process and reads no clock by itself, so tests can simulate both.
#pragma once

#include <functional>
#include <memory>

#include "model/slice.hpp"

namespace benchdock::host {

/// Thrown when the child crashes, fails or passes a limit.
struct ChildFailure : std::runtime_error {
  ChildFailure(Status how, std::string const& message, std::string last_words = {})
      : std::runtime_error(message), status(how), output(std::move(last_words)) {}

  Status status;
  std::string output;
};

class ChildMeasurement {
 public:
  virtual ~ChildMeasurement() = default;

  /// Answers one grant. Throws ChildFailure or Error.
  virtual Slice take_turn(Grant const& grant) = 0;
};

class ProgramHost;
class CommandRunner;

/// Each fills in `result` as it goes, and may throw as take_turn does. The arguments must outlive
/// the measurement.
std::unique_ptr<ChildMeasurement> measure_program(ProgramTask const& task, ProgramHost& host,
                                                  WorkerResult& result);
std::unique_ptr<ChildMeasurement> count_program(ProgramTask const& task, ProgramHost& host,
                                                WorkerResult& result);
std::unique_ptr<ChildMeasurement> measure_command(CommandTask const& task, CommandRunner& runner,
                                                  WorkerResult& result);

/// Calls `step`, and returns whether it has succeeded. Otherwise its failure is put in `result`.
bool attempt_with_child(WorkerResult& result, std::function<void()> const& step);

inline Slice paced(Pace pace, double progress, Slice slice = {}) {
  slice.pace = static_cast<double>(pace);
  slice.progress = progress;
  return slice;
}

}  // namespace benchdock::host
