// Searching /proc is slow, so it is done only while there are orphans.
#include "worker/children/orphans.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "support/descendants.hpp"
#include "worker/runtime/clocks.hpp"

namespace benchdock::host {

Orphans::Orphans() {
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  tolerate_all();
}

void Orphans::reap(pid_t orphan) {
  rusage used{};
  ::wait4(orphan, nullptr, 0, &used);
  if (tolerated_.erase(orphan) == 0)
    cpu_ns_ += timeval_ns(used.ru_utime) + timeval_ns(used.ru_stime);
}

bool Orphans::has_ended(pid_t child) { return has_ended(child, WNOHANG); }

/// Having no children at all counts as the end of `child`.
bool Orphans::has_ended(pid_t child, int options) {
  while (true) {
    siginfo_t ended{};
    if (TEMP_FAILURE_RETRY(::waitid(P_ALL, 0, &ended, WEXITED | WNOWAIT | options)) != 0)
      return true;
    if (ended.si_pid == 0 || ended.si_pid == child) return ended.si_pid != 0;
    reap(ended.si_pid);
  }
}

std::set<pid_t> Orphans::find_new() {
  std::set<pid_t> found;
  if (has_ended(0)) return found;
  auto const self = ::getpid();
  for (auto const& [process, parent] : descendants_of(self)) {
    if (parent == self && !tolerated_.contains(process)) found.insert(process);
  }
  return found;
}

void Orphans::tolerate_all() {
  tolerated_.merge(find_new());
  cpu_ns_ = 0;
}

double Orphans::take_cpu_ns() { return std::exchange(cpu_ns_, 0); }

}  // namespace benchdock::host
