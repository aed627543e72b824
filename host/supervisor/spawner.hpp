// Starts worker processes, and the reaper that cleans up after them (see worker/reap.hpp).
#pragma once

#include <memory>

#include "support/process.hpp"

namespace benchdock::host {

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
  std::unique_ptr<Process> spawn_worker(Path const& program, Environment variables, int socket,
                                        int lookups, int output) const;

  /// Kills the worker's process group, and reaps the worker.
  void end_worker(std::unique_ptr<Process> worker) const;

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
