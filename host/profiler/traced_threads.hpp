// Traces all threads of a process and of its descendants, and stops them to read their stacks.
#pragma once

#include <set>

#include "profiler/system_calls.hpp"
#include "profiler/unwinder.hpp"
#include "support/units.hpp"

namespace benchdock::host {

/// Only the thread that makes this object may use it. The tracing ends when that thread does.
class TracedThreads {
 public:
  /// Throws std::runtime_error if the system does not allow tracing.
  explicit TracedThreads(pid_t root);

  /// Lets the threads go on that have stopped by themselves, such as for a signal. Returns whether
  /// there were any.
  bool serve_stops();
  bool has_root_ended() const { return has_root_ended_; }

  struct Stop {
    CallStack stack;
    Seconds system_call_time{};  // how long the thread needed to finish a call before it could stop
  };
  /// Stops the threads, and returns the stacks of those that were running. If none was, it returns
  /// that of the one most likely to be what the others wait for: the youngest process's main
  /// thread. The result is empty if a thread stopped for another reason meanwhile.
  std::vector<Stop> stop_all(bool includes_root);
  void resume_all();

  std::vector<std::string> const& files() const { return unwinder_.files(); }

 private:
  struct Thread {
    pid_t process = 0;
    std::size_t age = 0;        // the order in which the threads were first seen
    bool is_suspended = false;  // by SIGSTOP
    bool is_held = false;       // by stop_all
    int waiting_samples = 0;    // how many samples in a row have found it waiting
    std::optional<RepeatedCall> call;
    Stop latest;
  };

  void attach_to(pid_t process);
  Thread& thread(pid_t id);
  std::optional<std::pair<pid_t, int>> next_stop();
  void serve(pid_t id, int status);
  bool hold(std::set<pid_t> ids);

  pid_t root_;
  bool has_root_ended_ = false;
  std::map<pid_t, Thread> threads_;
  std::size_t threads_seen_ = 0;
  Unwinder unwinder_;
};

}  // namespace benchdock::host
