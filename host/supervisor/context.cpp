// Reads the machine's description from /proc, /sys and uname.
#include "supervisor/context.hpp"

#include <fmt/chrono.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>

#include "support/control_group.hpp"
#include "support/error.hpp"
#include "support/machine.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr char const* first_cpu = "/sys/devices/system/cpu/cpu0";

double leading_number(std::string const& text) { return std::strtod(text.c_str(), nullptr); }

std::vector<Cache> read_caches() {
  std::vector<Cache> caches;
  for (int index = 0;; ++index) {
    auto const read = [&](char const* name) {
      return read_if_present(fmt::format("{}/cache/index{}/{}", first_cpu, index, name));
    };
    if (read("level").empty()) return caches;
    std::int64_t sharing = 0;
    for (auto const& range : split(read("shared_cpu_list"), ',')) {
      sharing +=
          std::llround(leading_number(range.substr(range.find('-') + 1)) - leading_number(range)) +
          1;
    }
    caches.push_back({read("type"), std::llround(leading_number(read("level"))),
                      1024 * std::llround(leading_number(read("size"))), sharing});
  }
}

/// Returns the CPU's model name. On Arm, the kernel gives only implementer and part numbers.
std::string cpu_name(std::string const& architecture) {
  auto name = proc_field("/proc/cpuinfo", "model name");
  if (!name.empty()) return name;
  return fmt::format("{} implementer {} part {}", architecture,
                     proc_field("/proc/cpuinfo", "CPU implementer"),
                     proc_field("/proc/cpuinfo", "CPU part"));
}

std::string git_commit() {
  try {
    return capture_output({"git", "rev-parse", "--short", "HEAD"}).out;
  } catch (InputError const&) {
    return {};  // git is not installed.
  }
}

std::string utc_now() { return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))); }

}  // namespace

Context describe_machine(std::optional<std::string> const& label) {
  utsname system{};
  ::uname(&system);
  return {.date = utc_now(),
          .label = label ? *label : git_commit(),
          .benchdock = BENCHDOCK_VERSION,
          .host = system.nodename,
          .cpu = cpu_name(system.machine),
          .cpus = ::sysconf(_SC_NPROCESSORS_ONLN),
          .mhz = leading_number(proc_field("/proc/cpuinfo", "cpu MHz")),
          .caches = read_caches(),
          .memory_bytes = proc_bytes("/proc/meminfo", "MemTotal"),
          .cpu_quota = own_control_group().cpu_quota(),
          .memory_limit_bytes = own_control_group().memory_limit(),
          .system = fmt::format("{} {} {}", system.sysname, system.release, system.machine),
          .governor = read_if_present(Path(first_cpu) / "cpufreq/scaling_governor"),
          .load = leading_number(read_if_present("/proc/loadavg"))};
}

}  // namespace benchdock::host
