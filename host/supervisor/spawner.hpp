// Starts worker processes, and the reaper that cleans up after them (see worker/reap.hpp).
#pragma once

#include <memory>

#include "support/process.hpp"

namespace benchdock::host {

/// A tracer runs `benchdock _trace RECORD`, and its worker starts as `benchdock _traced WORD...`.
inline constexpr char const* tracer_command = "_trace";
inline constexpr char const* traced_command = "_traced";

/// Gives a process that runs traced_command its worker's variables. Returns its tracer's socket.
int prepare_traced_worker();

struct SpawnedWorker {
  std::unique_ptr<Process> process;
  std::unique_ptr<Process> tracer;  // only with trace_variable
};

class Spawner {
 public:
  /// Opens the worker executable and starts the reaper. Throws if either fails.
  Spawner();
  Spawner(Spawner const&) = delete;
  Spawner& operator=(Spawner const&) = delete;

  /// Waits while the reaper ends whatever the plugins have left running.
  ~Spawner();

  /// The worker talks to the supervisor on `socket`, asks for plugins on `lookups`, and prints to
  /// `output`.
  SpawnedWorker spawn_worker(Path const& program, Environment variables, int socket, int lookups,
                             int output) const;

  /// Kills the worker's process group, and reaps the worker and its tracer.
  void end_worker(SpawnedWorker worker) const;

 private:
  ProcessOptions options_for(char const* role, std::string argument) const;
  void tell_reaper(pid_t change) const;

  Path path_;
  Descriptor executable_;  // held open, so that a rebuild during the run cannot replace it
  std::string run_id_;
  Descriptor reaper_input_;
  std::unique_ptr<Process> reaper_;
};

}  // namespace benchdock::host
