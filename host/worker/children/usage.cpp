// Reads a child's files in /proc.
#include "worker/children/usage.hpp"

#include <fmt/format.h>

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ctime>
#include <utility>

#include "support/descendants.hpp"
#include "support/files.hpp"

namespace benchdock::host {
namespace {

constexpr std::array usage_members{&ChildUsage::main_cpu_ns, &ChildUsage::other_cpu_ns,
                                   &ChildUsage::run_queue_ns, &ChildUsage::sleeps,
                                   &ChildUsage::preemptions};

double number_after(std::string const& text, char const* label) {
  auto const at = text.find(label);
  return at == std::string::npos ? 0 : std::strtod(text.c_str() + at + std::strlen(label), nullptr);
}

}  // namespace

ChildUsage& ChildUsage::operator+=(ChildUsage const& more) {
  for (auto const member : usage_members) this->*member += more.*member;
  return *this;
}

ChildUsage ChildUsage::operator-(ChildUsage const& earlier) const {
  ChildUsage difference;
  for (auto const member : usage_members)
    difference.*member = std::max(0.0, this->*member - earlier.*member);
  return difference;
}

ChildState read_child_state(pid_t child) {
  clockid_t clock{};
  timespec cpu{};
  if (::clock_getcpuclockid(child, &clock) == 0) ::clock_gettime(clock, &cpu);
  auto const times = read_start(fmt::format("/proc/{}/schedstat", child), 96);
  auto const status = read_start(fmt::format("/proc/{}/status", child), 8192);
  auto const all_ns = 1e9 * cpu.tv_sec + cpu.tv_nsec;
  bool const has_times = number_after(times, "") > 0;
  auto const main_ns = has_times ? number_after(times, "") : all_ns;
  // Without a peak, the largest of the sizes that are seen has to do.
  auto const peak_kib =
      std::max(number_after(status, "\nVmHWM:"), number_after(status, "\nVmRSS:"));
  return {.usage = {main_ns, std::max(0.0, all_ns - main_ns), number_after(times, " "),
                    number_after(status, "\nvoluntary_ctxt_switches:"),
                    number_after(status, "\nnonvoluntary_ctxt_switches:")},
          .has_helpers = number_after(status, "\nThreads:") > 1,
          .shows_sleep = !times.empty() || number_after(status, "\nvoluntary_ctxt_switches:") > 0,
          .peak_memory_bytes = static_cast<std::int64_t>(peak_kib) * 1024};
}

/// Not every kernel lists a process's children, and searching /proc is slow. But ids are given out
/// in a cycle, so only those since the last call can be new.
bool GroupCensus::has_others(pid_t leader) {
  constexpr pid_t max_new_ids = 4096;
  auto const last = std::exchange(newest_, newest_process_id());
  auto const known = last == 0 ? leader : last;
  for (auto id = std::max(known <= newest_ ? known : 0, newest_ - max_new_ids) + 1; id <= newest_;
       ++id)
    others_.insert(id);
  std::erase_if(others_, [&](pid_t id) { return id == leader || ::getpgid(id) != leader; });
  return !others_.empty();
}

}  // namespace benchdock::host
