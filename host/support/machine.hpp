// The machine's CPUs and memory, as far as this process may use them.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <set>
#include <string>

namespace benchdock::host {

using Cpus = std::set<int>;

/// Of one thread; 0 is the caller.
Cpus allowed_cpus(pid_t thread = 0);

void set_affinity(Cpus const& cpus, pid_t thread = 0);

/// -1 if it is unknown, or the machine has one node.
int memory_node_of(int cpu);

/// In bytes: what the kernel could give without swapping, within the control group's limit.
std::int64_t available_memory();
std::int64_t resident_memory(pid_t process);
std::int64_t peak_memory();

/// Returns how much data a worker would copy to move it to other physical pages. Returns nothing
/// if the process is too large for that to pay, or has threads, as one that uses a GPU does.
std::optional<std::int64_t> movable_bytes(pid_t process);

/// The text after "name:" in a file such as /proc/meminfo, or nothing.
std::string proc_field(std::string const& path, std::string const& name);

/// The same for a number of kB, in bytes.
std::int64_t proc_bytes(std::string const& path, std::string const& name);

}  // namespace benchdock::host
