// The program's signal handlers.
#include "cli/signals.hpp"

#include <atomic>
#include <csignal>

#include "cli/console.hpp"
#include "support/job_control.hpp"

namespace benchdock::host {
namespace {

std::atomic<int> caught_signal = 0;

std::stop_source& signal_stop_source() {
  static auto* const source = new std::stop_source;  // Never destroyed, as a signal may come late.
  return *source;
}

/// request_stop is safe in a handler only because the engine polls its token, and never registers
/// a std::stop_callback: it is then a single atomic update.
void ask_to_stop(int signal) {
  caught_signal = signal;
  signal_stop_source().request_stop();
}

}  // namespace

void catch_signals() {
  signal_stop_source();  // Allocate the source now, as a signal handler must not.
  for (int const signal : {SIGINT, SIGTERM}) handle_signal(signal, ask_to_stop);
  struct sigaction hang_up{};
  ::sigaction(SIGHUP, nullptr, &hang_up);
  // An ignored SIGHUP, as under nohup, stays ignored.
  if (hang_up.sa_handler != SIG_IGN) handle_signal(SIGHUP, ask_to_stop);
  take_over_job_control([] { show_status(""); });
}

std::stop_token signal_stop_token() { return signal_stop_source().get_token(); }

int stop_signal() { return caught_signal; }

}  // namespace benchdock::host
