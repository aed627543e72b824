// Reports which CPUs and how much memory this process may use, and how much memory processes hold.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <set>
#include <string>

namespace benchdock::host {

using Cpus = std::set<int>;

/// Returns the CPUs that a thread may run on. Here and in set_affinity, thread 0 is the caller.
Cpus allowed_cpus(pid_t thread = 0);

/// Returns how many threads can run at once, on the allowed CPUs and within the cgroup's quota.
std::size_t usable_cpu_count();

void set_affinity(Cpus const& cpus, pid_t thread = 0);

/// Returns the CPU's NUMA node, or -1 if that is unknown or the machine has only one node.
int memory_node_of(int cpu);

/// Where a CPU lies. A core or a cache is named by the lowest CPU that shares it.
struct CpuPlace {
  int core = 0;
  int cache = 0;  // the third-level cache
  int speed = 0;  // on a processor with several kinds of core, it is higher for the faster kinds
};

CpuPlace place_of(int cpu);

/// Raises the limit on open files as far as this process may.
void allow_many_open_files();

/// Returns how many bytes the kernel could provide without swapping, within the cgroup's limit.
std::int64_t available_memory();
std::int64_t resident_memory(pid_t process);
std::int64_t peak_memory();

/// Returns the text after "name:" in a file such as /proc/meminfo, or an empty string.
std::string proc_field(std::string const& path, std::string const& name);

/// Like proc_field, but reads the field as a number of kB, and returns it in bytes.
std::int64_t proc_bytes(std::string const& path, std::string const& name);

}  // namespace benchdock::host
