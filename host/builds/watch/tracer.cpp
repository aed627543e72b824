// This uses ptrace, which needs no root and also sees static programs. A seccomp listener would be
// faster, but a signal can then make a call such as stat fail with EINTR.
#include "builds/watch/tracer.hpp"

#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <optional>
#include <set>

#include "builds/watch/file_calls.hpp"
#include "support/job_control.hpp"
#include "support/process.hpp"

namespace benchdock::host {
namespace {

std::atomic<pid_t> traced_command = 0;

bool seize(pid_t process) {
  constexpr long options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEFORK |
                           PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL |
                           PTRACE_O_TRACESYSGOOD;
  return ::ptrace(PTRACE_SEIZE, process, nullptr, options) == 0;
}

/// Starts the command, which waits until the tracer has had its chance to attach.
pid_t start_traced(std::vector<std::string> const& words, bool wants_trace) {
  auto [from_tracer, to_command] = make_pipe();
  pid_t const child = ::fork();
  if (child < 0) throw std::runtime_error(with_errno("cannot run " + words.at(0)));
  if (child == 0) {
    to_command = Descriptor();
    // With no tracer, the filter would make every call that it stops at fail.
    if (char byte = 0; ::read(from_tracer.get(), &byte, 1) == 1) stop_at_file_calls(Watched::build);
    become_program(words);
  }
  if (wants_trace && seize(child)) write_all(to_command.get(), "t");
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

/// Tells the listener why the thread has stopped, and lets it go on.
void serve_stop(pid_t thread, int status, TraceListener& listener) {
  constexpr int end_of_call = SIGTRAP | 0x80;
  int const event = status >> 16;
  if (event == PTRACE_EVENT_EXEC) listener.on_program(thread);
  if (event == PTRACE_EVENT_SECCOMP && report_file_call(thread, listener)) {
    ::ptrace(PTRACE_SYSCALL, thread, nullptr, nullptr);
  } else if (WSTOPSIG(status) == end_of_call) {
    report_mapped_code(thread, listener);
    ::ptrace(PTRACE_CONT, thread, nullptr, nullptr);
  } else if (event == 0 && WSTOPSIG(status) == SIGTRAP && listener.on_trap(thread)) {
    ::ptrace(PTRACE_CONT, thread, nullptr, nullptr);
  } else {
    resume_thread(thread, status);
  }
}

/// Follows the command to its end, and then ends all that it has left running.
TraceOutcome follow(pid_t command, TraceListener* listener) {
  traced_command = command;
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
      continue;
    }
    outcome.was_traced |= status >> 16 == PTRACE_EVENT_SECCOMP;
    if (status >> 16 == PTRACE_EVENT_EXEC) {
      // A thread that runs a program takes over the id of its process, and its own id goes.
      unsigned long former = 0;
      ::ptrace(PTRACE_GETEVENTMSG, thread, nullptr, &former);
      if (static_cast<pid_t>(former) != thread) threads.erase(static_cast<pid_t>(former));
    }
    serve_stop(thread, status, *listener);
  }
  return outcome;
}

void send_own_id(int socket) {
  pid_t const own = ::getpid();
  send_all(socket, {reinterpret_cast<char const*>(&own), sizeof own});
}

std::optional<pid_t> receive_id(int socket) {
  pid_t id = 0;
  return ::read(socket, &id, sizeof id) == sizeof id ? std::optional(id) : std::nullopt;
}

}  // namespace

TraceOutcome run_traced(std::vector<std::string> const& words, TraceListener* listener) {
  pid_t const command = traced_command = start_traced(words, listener != nullptr);
  handle_signal(SIGTERM, [](int /*signal*/) {
    if (pid_t const running = traced_command; running != 0) ::kill(running, SIGKILL);
  });
  return follow(command, listener);
}

void trace_peer(Descriptor socket, TraceListener& listener) {
  send_own_id(socket.get());
  auto const peer = receive_id(socket.get());
  if (!peer || !seize(*peer)) return;
  send_all(socket.get(), "t");
  follow(*peer, &listener);
}

void become_traced(int socket, std::vector<std::string> const& words) {
  if (auto const tracer = receive_id(socket)) {
    ::prctl(PR_SET_PTRACER, *tracer);
    send_own_id(socket);
    if (char byte = 0; ::read(socket, &byte, 1) == 1) stop_at_file_calls(Watched::worker);
  }
  become_program(words);
}

}  // namespace benchdock::host
