// What a worker is asked to do, and what it answers when it has finished.
#pragma once

#include "model/call.hpp"
#include "model/plugin_file.hpp"
#include "model/slice.hpp"

namespace benchdock::host {

/// Exactly one of `describe`, `task` and `call` is given.
struct Job {
  std::vector<std::string> plugins;  // where to look for an implementation that is not loaded yet
  std::vector<int> cpus;             // where the worker may run; empty to leave that as it is
  int memory_node = -1;
  std::optional<std::string> describe;  // the name of a plugin to load and describe
  std::optional<Task> task;
  std::optional<CallRequest> call;
};

/// If a plugin could not be described, `worker_result` has the cause.
struct JobResult {
  WorkerResult worker_result;
  std::optional<PluginInfo> plugin;
  std::optional<CallReply> reply;
};

}  // namespace benchdock::host
