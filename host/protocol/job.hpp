// Defines the job that the supervisor gives a worker, and the worker's final answer.
#pragma once

#include "model/call.hpp"
#include "model/plugin_file.hpp"
#include "model/printout.hpp"

namespace benchdock::host {

/// Tells a worker of a revision which files that revision has.
inline constexpr char const* source_digest_variable = "BENCHDOCK_SOURCE_DIGEST";

/// The library with the code of worker/programs/guards.h, for a loader's program.
inline constexpr char const* guards_library = "guards.so";

/// One piece of work for a worker. Exactly one of `describe`, `task` and `call` is set.
struct Job {
  /// The names of the plugins to search for an implementation that is not loaded yet.
  std::vector<std::string> plugins;
  std::vector<int> cpus;  // the CPUs that the worker may use; if empty, its affinity is unchanged
  int memory_node = -1;   // the NUMA node for the worker's memory, or -1 for any
  std::optional<std::string> describe;  // the name of a plugin to load and describe
  std::optional<Task> task;
  std::optional<CallRequest> call;
  Path folder;  // the worker's current folder; if empty, that is unchanged
};

/// A worker's answer to a job. `plugin` answers `describe`, and `reply` answers `call`. If a plugin
/// could not be described, `worker_result` gives the cause.
struct JobResult {
  WorkerResult worker_result;
  std::optional<PluginInfo> plugin;
  std::optional<CallReply> reply;
  std::optional<Listing> listing;  // answers a task that lists a program
  std::optional<Printout> printout;
};

}  // namespace benchdock::host
