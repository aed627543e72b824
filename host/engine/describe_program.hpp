// Describes a program, or the commands of a run, as if it were a plugin.
#pragma once

#include "engine/measure/launcher.hpp"

namespace benchdock::host {

/// A program is listed by its harness, in a worker. Throws InputError.
PluginInfo describe_program(PluginFile const& file, WorkerSetup setup, Settings const& settings,
                            Services const& services);

}  // namespace benchdock::host
