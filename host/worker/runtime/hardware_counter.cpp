// On a processor with several kinds of core, a counter runs on one kind only. So there is one for
// each kind, and they are added up.
#include "worker/runtime/hardware_counter.hpp"

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace benchdock::host {
namespace {

/// Returns the kernel's number for the counting unit of each kind of core, or only 0, which stands
/// for the usual unit. A unit that is not a core's has no file `cpus`.
std::vector<std::uint64_t> find_core_units() {
  std::vector<std::uint64_t> units;
  std::error_code error;
  for (auto const& unit :
       std::filesystem::directory_iterator("/sys/bus/event_source/devices", error)) {
    if (exists(unit.path() / "cpus", error))
      units.push_back(std::strtoull(read_if_present(unit.path() / "type").c_str(), nullptr, 10));
  }
  return units.size() > 1 ? units : std::vector<std::uint64_t>{0};
}

}  // namespace

HardwareCounter::HardwareCounter(std::uint64_t event) {
  static auto const units = find_core_units();
  for (auto const unit : units) {
    perf_event_attr attributes{};
    attributes.size = sizeof attributes;
    attributes.type = PERF_TYPE_HARDWARE;
    attributes.config = unit << 32U | event;
    attributes.inherit = 1;
    attributes.exclude_kernel = 1;
    attributes.exclude_hv = 1;
    if (!counters_.emplace_back(static_cast<int>(
            ::syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC)))) {
      counters_.clear();
      return;
    }
  }
}

double HardwareCounter::read() const {
  double total = 0;
  for (auto const& counter : counters_) {
    if (std::uint64_t count = 0; ::read(counter.get(), &count, sizeof count) == sizeof count)
      total += static_cast<double>(count);
  }
  return total;
}

}  // namespace benchdock::host
