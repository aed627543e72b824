// A small process that outlives the host, to end what plugins have started. The kernel ends the
// workers themselves with the host, but not their children.
#pragma once

#include <sys/types.h>

#include <string>

namespace benchdock::host {

/// NAME=VALUE for the workers' environment, by which even a child that has left its process group
/// is found. The first call starts the janitor.
std::string const& descendant_mark();

void watch_group(pid_t group);
void forget_group(pid_t group);

}  // namespace benchdock::host
