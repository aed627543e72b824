// This uses ptrace, which needs no root and also sees static programs. A seccomp listener would be
// faster, but a signal can then make a call such as stat fail with EINTR.
#include "builds/watch/tracer.hpp"

#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <set>

#include "builds/watch/file_calls.hpp"
#include "support/job_control.hpp"
#include "support/process.hpp"

namespace benchdock::host {
namespace {

std::atomic<pid_t> traced_command = 0;

/// Starts the command, which waits until the tracer has had its chance to attach.
pid_t start_traced(std::vector<std::string> const& words, bool wants_trace) {
  auto [from_tracer, to_command] = make_pipe();
  pid_t const child = ::fork();
  if (child < 0) throw std::runtime_error(with_errno("cannot run " + words.at(0)));
  if (child == 0) {
    to_command = Descriptor();
    // With no tracer, the filter would make every call that it stops at fail.
    if (char byte = 0; ::read(from_tracer.get(), &byte, 1) == 1) stop_at_file_calls();
    become_program(words);
  }
  constexpr long options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEFORK |
                           PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL;
  if (wants_trace && ::ptrace(PTRACE_SEIZE, child, nullptr, options) == 0)
    write_all(to_command.get(), "t");
  return child;
}

/// Lets a stopped thread go on as it would have without a tracer.
void resume_thread(pid_t thread, int status) {
  int const event = status >> 16;
  long const signal = WSTOPSIG(status);
  if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
    ::ptrace(PTRACE_LISTEN, thread, nullptr, nullptr);
  } else {
    ::ptrace(PTRACE_CONT, thread, nullptr, event == 0 ? signal : 0L);
  }
}

}  // namespace

TraceOutcome run_traced(std::vector<std::string> const& words, TraceListener* listener) {
  pid_t const command = traced_command = start_traced(words, listener != nullptr);
  handle_signal(SIGTERM, [](int /*signal*/) {
    if (pid_t const running = traced_command; running != 0) ::kill(running, SIGKILL);
  });
  TraceOutcome outcome;
  std::set<pid_t> threads{command};
  int status = 0;
  for (pid_t thread = 0; !threads.empty() && (thread = ::waitpid(-1, &status, __WALL)) > 0;) {
    if (!WIFSTOPPED(status)) {
      threads.erase(thread);
      if (thread != command) continue;
      traced_command = 0;
      outcome.succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
      // A daemon, such as a build server, could not open any file once its tracer has gone.
      for (pid_t const other : threads) ::kill(other, SIGKILL);
      continue;
    }
    threads.insert(thread);
    if (traced_command == 0) {
      ::kill(thread, SIGKILL);
    } else if (status >> 16 == PTRACE_EVENT_SECCOMP) {
      outcome.was_traced = true;
      report_file_call(thread, *listener);
    } else if (status >> 16 == PTRACE_EVENT_EXEC) {
      // A thread that runs a program takes over the id of its process, and its own id goes.
      unsigned long former = 0;
      ::ptrace(PTRACE_GETEVENTMSG, thread, nullptr, &former);
      if (static_cast<pid_t>(former) != thread) threads.erase(static_cast<pid_t>(former));
      listener->on_program(thread);
    }
    resume_thread(thread, status);
  }
  return outcome;
}

}  // namespace benchdock::host
