// Reads a child's files in /proc.
#include "worker/children/usage.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <ctime>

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
  // Not every kernel has schedstat.
  auto const main_ns = number_after(times, "") > 0 ? number_after(times, "") : all_ns;
  return {{main_ns, std::max(0.0, all_ns - main_ns), number_after(times, " "),
           number_after(status, "\nvoluntary_ctxt_switches:"),
           number_after(status, "\nnonvoluntary_ctxt_switches:")},
          static_cast<std::int64_t>(number_after(status, "\nThreads:")),
          static_cast<std::int64_t>(number_after(status, "\nVmHWM:")) * 1024};
}

}  // namespace benchdock::host
