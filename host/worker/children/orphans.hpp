// The processes that commands leave behind. The worker adopts them, so that none goes unseen, even
// if it has left its session as a daemon does.
#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <set>

namespace benchdock::host {

class Orphans {
 public:
  /// From now on this process adopts its descendants. Those that it has already are tolerated.
  Orphans();

  /// These two leave the child unreaped, but reap any orphan that ends meanwhile, as the child may
  /// be waiting for one to be gone.
  void await(pid_t child) { has_ended(child, 0); }
  bool has_ended(pid_t child);

  /// The rest may be called only while this process has no child of its own.
  /// Takes the orphans so far for servers, which may go on running.
  void tolerate_all();

  /// Returns the orphans that are running, and are not tolerated.
  std::set<pid_t> find_new();

  /// Returns the CPU time of the new orphans that have ended since the last call.
  double take_cpu_ns();

 private:
  bool has_ended(pid_t child, int options);
  void reap(pid_t orphan);

  std::set<pid_t> tolerated_;
  double cpu_ns_ = 0;
};

}  // namespace benchdock::host
