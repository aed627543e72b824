// What listing a program shares with measuring it.
#pragma once

#include "model/description.hpp"
#include "model/task.hpp"

namespace benchdock::host {

/// Returns the file with its build id, or with a digest of its bytes if it has no id.
LoadedFile identify(Path const& file);

/// Returns a task without benchmarks, which lists the program.
ProgramTask listing_task_for(PluginInfo const& plugin, Limits const& limits);

}  // namespace benchdock::host
