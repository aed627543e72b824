// Makes the tasks of workers that run a program or a command, and checks what those report.
#pragma once

#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Returns the file with its build id, or with a digest of its bytes if it has no id.
LoadedFile identify(Path const& file);

WorkKind kind_of(PluginInfo const& plugin);

CommandCase const& command_of(Instance const& instance, PluginInfo const& plugin);

/// Returns a task without benchmarks, which lists the program.
ProgramTask program_task_for(PluginInfo const& plugin);
void add_limits(Settings const& settings, Task& task);

/// Adds the instance's program or command to the task, if it has one. `side` is the instance's side
/// in the layout to use. Throws InputError.
void add_child_work(Instance const& instance, Settings const& settings, WorkerSetup const& setup,
                    Launcher const& launcher, Task& task);

/// Returns the files that a program or a command consists of, as they are now.
std::vector<LoadedFile> files_of(PluginInfo const& plugin, WorkerSetup const& setup);

/// In a comparison, a command that must keep its output is wrong if that differs from the
/// baseline's.
void compare_outputs(Group const& group, std::vector<Samples>& samples);

}  // namespace benchdock::host
