// Handles SIGTSTP and SIGCONT. The handlers only record the signal; suspend_if_asked acts on it.
#include "support/job_control.hpp"

#include <atomic>
#include <csignal>

namespace benchdock::host {
namespace {

std::atomic<bool> wants_suspending = false;
std::atomic<int> times_continued = 0;
void (*before_suspending)() = nullptr;

void note_suspend(int /*signal*/) { wants_suspending = true; }

}  // namespace

void handle_signal(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  ::sigaction(signal, &action, nullptr);
}

void take_over_job_control(void (*before_stop)()) {
  before_suspending = before_stop;
  handle_signal(SIGTSTP, note_suspend);
  handle_signal(SIGCONT, [](int /*signal*/) { ++times_continued; });
}

void suspend_if_asked(std::function<void(bool)> const& pause) {
  if (!wants_suspending.exchange(false)) return;
  before_suspending();
  pause(true);
  handle_signal(SIGTSTP, SIG_DFL);
  std::raise(SIGTSTP);
  handle_signal(SIGTSTP, note_suspend);
  ++times_continued;
  pause(false);
}

int continuations() { return times_continued; }

}  // namespace benchdock::host
