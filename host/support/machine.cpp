// Gets facts about CPUs and memory from /proc, /sys and the scheduler.
#include "support/machine.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "support/control_group.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::int64_t leading_integer(std::string const& text) {
  return std::strtoll(text.c_str(), nullptr, 10);
}

/// The list is in the kernel's form, as in "0-3,8".
bool is_on_list(int cpu, std::string const& list) {
  return !list.empty() && std::ranges::any_of(split(list, ','), [&](std::string const& range) {
    return leading_integer(range) <= cpu &&
           cpu <= leading_integer(range.substr(range.find('-') + 1));
  });
}

}  // namespace

Cpus allowed_cpus(pid_t thread) {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  ::sched_getaffinity(thread, sizeof mask, &mask);
  Cpus cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &mask)) cpus.insert(cpu);
  }
  return cpus.empty() ? Cpus{0} : cpus;
}

std::size_t usable_cpu_count() {
  return within_quota(allowed_cpus().size(), own_control_group().cpu_quota());
}

void set_affinity(Cpus const& cpus, pid_t thread) {
  cpu_set_t mask;
  CPU_ZERO(&mask);
  for (int const cpu : cpus) CPU_SET(cpu, &mask);
  ::sched_setaffinity(thread, sizeof mask, &mask);
}

int memory_node_of(int cpu) {
  std::error_code error;
  if (!exists(Path("/sys/devices/system/node/node1"), error)) return -1;
  auto const folder = "/sys/devices/system/cpu/cpu" + std::to_string(cpu);
  for (auto const& entry : std::filesystem::directory_iterator(folder, error)) {
    auto const name = entry.path().filename().string();
    if (name.starts_with("node")) return static_cast<int>(leading_integer(name.substr(4)));
  }
  return -1;
}

CpuPlace place_of(int cpu) {
  auto const lowest_in = [&](char const* list, int if_unknown) {
    auto const text = read_if_present("/sys/devices/system/cpu/cpu" + std::to_string(cpu) + list);
    return text.empty() ? if_unknown : static_cast<int>(leading_integer(text));
  };
  // Intel's slower cores are on a list. Arm's cores each tell their capacity.
  bool const is_efficient = is_on_list(cpu, read_if_present("/sys/devices/cpu_atom/cpus"));
  return {lowest_in("/topology/thread_siblings_list", cpu),
          lowest_in("/cache/index3/shared_cpu_list", 0),
          is_efficient ? -1 : lowest_in("/cpu_capacity", 0)};
}

void allow_many_open_files() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

std::int64_t available_memory() {
  auto const free = proc_bytes("/proc/meminfo", "MemAvailable");
  auto const room =
      own_control_group().memory_room().value_or(std::numeric_limits<std::int64_t>::max());
  return free > 0 ? std::min(free, room) : room;
}

std::int64_t resident_memory(pid_t process) {
  return proc_bytes("/proc/" + std::to_string(process) + "/status", "VmRSS");
}

std::int64_t peak_memory() {
  return std::max(proc_bytes("/proc/self/status", "VmHWM"),
                  proc_bytes("/proc/self/status", "VmRSS"));
}

std::string proc_field(std::string const& path, std::string const& name) {
  for (auto const& line : split(read_if_present(path), '\n')) {
    if (!line.starts_with(name)) continue;
    auto const rest = trim(std::string_view(line).substr(name.size()));
    if (rest.starts_with(':')) return std::string(trim(rest.substr(1)));
  }
  return {};
}

std::int64_t proc_bytes(std::string const& path, std::string const& name) {
  return 1024 * leading_integer(proc_field(path, name));
}

}  // namespace benchdock::host
