// The host's signal handlers.
#include "cli/signals.hpp"

#include <atomic>
#include <csignal>

#include "cli/console.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

std::atomic<int> stop_signal = 0;
std::atomic<bool> wants_suspending = false;
std::atomic<int> times_continued = 0;

void note_signal(int signal) {
  if (signal == SIGCONT) {
    ++times_continued;
  } else if (signal == SIGTSTP) {
    wants_suspending = true;
  } else {
    stop_signal = signal;
  }
}

void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  ::sigaction(signal, &action, nullptr);
}

}  // namespace

void catch_signals() {
  for (int const signal : {SIGINT, SIGTERM, SIGTSTP, SIGCONT}) handle(signal, note_signal);
  struct sigaction hang_up{};
  ::sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) handle(SIGHUP, note_signal);  // Not under nohup.
}

void throw_if_interrupted() {
  if (stop_signal != 0) throw Interrupted{stop_signal};
}

void suspend_if_asked(std::function<void(bool)> const& pause) {
  if (!wants_suspending.exchange(false)) return;
  show_status("");
  pause(true);
  handle(SIGTSTP, SIG_DFL);
  std::raise(SIGTSTP);
  handle(SIGTSTP, note_signal);
  ++times_continued;
  pause(false);
}

int continuations() { return times_continued; }

}  // namespace benchdock::host
