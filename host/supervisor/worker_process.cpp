// Exchanges messages with a worker process, and enforces its limits while waiting for it.
#include "supervisor/worker_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <array>
#include <cstring>

#include "supervisor/backtrace.hpp"
#include "support/descendants.hpp"
#include "support/job_control.hpp"
#include "support/machine.hpp"
#include "support/quantity.hpp"

namespace benchdock::host {
namespace {

using namespace std::chrono_literals;

/// How often the supervisor checks a silent worker's memory, and whether the worker is still alive.
constexpr Seconds watch_interval = 20ms;

std::string describe_worker_exit(ProcessExit const& exit) {
  return !exit.by_signal && exit.number == exit_lost_connection
             ? "the plugin closed a descriptor that it does not own"
             : describe_exit(exit);
}

/// Returns the stack limit that workers inherit, and how to raise it.
std::string stack_limit_advice() {
  rlimit limit{};
  ::getrlimit(RLIMIT_STACK, &limit);
  if (limit.rlim_cur == RLIM_INFINITY)
    return "the stack, which for threads is small while `ulimit -s` is unlimited; set a size such "
           "as `ulimit -s 65536`";
  return fmt::format(
      "the stack limit of {}; raise it, such as with `ulimit -s {}`, or use less stack",
      format_bytes(static_cast<std::int64_t>(limit.rlim_cur)), limit.rlim_cur / 1024 * 8);
}

}  // namespace

WorkerProcess::WorkerProcess(Spawner const& spawner, Path const& program,
                             Environment const& variables, FindPlugin find_plugin,
                             OutputSink on_output, std::stop_token stop)
    : spawner_(spawner),
      find_plugin_(std::move(find_plugin)),
      stop_(std::move(stop)),
      relay_(std::move(on_output)) {
  Descriptor its_socket;
  Descriptor its_lookups;
  Descriptor its_output;
  std::tie(socket_, its_socket) = make_socket_pair();
  std::tie(lookups_, its_lookups) = make_socket_pair(SOCK_SEQPACKET);
  std::tie(output_, its_output) = make_pipe();
  ::fcntl(output_.get(), F_SETFL, O_NONBLOCK);
  auto spawned = spawner_.spawn_worker(program, variables, its_socket.get(), its_lookups.get(),
                                       its_output.get());
  process_ = std::move(spawned.process);
  tracer_ = std::move(spawned.tracer);
}

WorkerProcess::~WorkerProcess() {
  relay_.finish();
  end_children();
  spawner_.end_worker({std::move(process_), std::move(tracer_)});
}

/// Sends a request, and waits for a message of the kind `answer` or for the end of the job.
template <class T>
std::variant<T, JobResult> WorkerProcess::ask(MessageKind kind, std::string const& payload,
                                              MessageKind answer, T (*unpack)(std::string_view)) {
  auto const bytes = frame(kind, payload);
  // A long message could fill the socket while the worker is frozen, so the worker is thawed first.
  // A short message is sent before the thaw, which saves the worker one wake-up.
  if (bytes.size() > 4096) thaw();
  // A failed send is ignored: if the worker has died, wait() finds that out.
  send_all(socket_.get(), bytes);
  thaw();
  try {
    auto const message = wait();
    if (!message) raise_failure(Status::crashed, describe_worker_exit(*process_->exit_if_ended()));
    if (message->kind == answer) return unpack(message->payload);
    if (message->kind != MessageKind::done) throw ProtocolError("a message out of turn");
    auto done = unpack_job_result(message->payload);
    relay_.drain(output_.get());
    auto& peak = done.worker_result.peak_memory_bytes;
    // The figure for a program or a command is its own, without the worker's.
    if (!runs_children_) peak = std::max(peak, peak_with_children_);
    if (auto const breach = find_breach(limits_, phase_, 0s, peak))
      raise_failure(breach->status, breach->cause);
    return done;
  } catch (ProtocolError const&) {
    raise_failure(Status::crashed, "the plugin wrote to a descriptor that it does not own");
  }
}

std::variant<Traits, JobResult> WorkerProcess::start(Job const& job, Limits const& limits) {
  limits_ = limits;
  phase_ = Phase::loading;
  peak_with_children_ = 0;
  runs_children_ = job.task && !std::holds_alternative<CaseTask>(*job.task);
  relay_.finish();
  return ask(MessageKind::job, pack(job), MessageKind::ready, unpack_traits);
}

std::variant<Slice, JobResult> WorkerProcess::grant(Grant const& grant) {
  phase_ = grant.count > 0 ? Phase::measuring : Phase::checking;
  auto sent = grant;
  sent.was_frozen = is_frozen_ ? 1 : 0;
  return ask(MessageKind::grant, pack(sent), MessageKind::slice, unpack_slice);
}

void WorkerProcess::freeze() {
  if (!std::exchange(is_frozen_, true)) process_->signal_group(SIGSTOP);
}

void WorkerProcess::thaw() {
  if (std::exchange(is_frozen_, false)) process_->signal_group(SIGCONT);
}

void WorkerProcess::retire() {
  phase_ = Phase::exiting;
  ::shutdown(socket_.get(), SHUT_WR);
  thaw();
  try {
    if (wait()) throw ProtocolError("a message out of turn");
  } catch (ProtocolError const&) {
    raise_failure(Status::crashed, "the plugin wrote to a descriptor that it does not own");
  }
  auto const exit = *process_->exit_if_ended();
  if (!exit.is_success()) raise_failure(Status::crashed, describe_worker_exit(exit));
}

std::int64_t WorkerProcess::memory() const { return resident_memory(process_->id()); }

/// Waits for the worker's next answer. Returns nothing if the process has ended without one.
std::optional<Message> WorkerProcess::wait() {
  was_suspended_ = false;
  since_ = Clock::now();
  auto next_check = since_ + watch_interval;
  auto continued = continuations();
  // Once the socket has closed, the process is about to end, so polling starts with a short pause.
  Seconds pause = 50us;
  while (true) {
    bool const had_news =
        read_available(has_socket_ ? watch_interval : std::min(pause *= 1.5, watch_interval));
    suspend_if_asked([&](bool stop) { process_->signal_group(stop ? SIGSTOP : SIGCONT); });
    auto const now = Clock::now();
    if (std::exchange(continued, continuations()) != continuations()) {
      was_suspended_ = true;
      since_ = now;
    }
    throw_if_stopped(stop_);
    if (auto message = take_message()) return message;
    if ((!had_news || now >= next_check) && process_->exit_if_ended()) {
      read_available(0s);
      return take_message();
    }
    if (now >= next_check) {
      enforce_limits(now - since_);
      next_check = now + watch_interval;
    }
  }
}

/// Handles the buffered phase, stack_overflow and backtrace messages. Returns the first message of
/// any other kind.
std::optional<Message> WorkerProcess::take_message() {
  while (auto message = reader_.next()) {
    if (message->kind == MessageKind::phase) {
      phase_ = unpack_phase(message->payload);
      since_ = Clock::now();
    } else if (message->kind == MessageKind::stack_overflow) {
      has_overflowed_ = true;
    } else if (message->kind == MessageKind::backtrace) {
      backtrace_ = std::move(message->payload);
    } else {
      return message;
    }
  }
  return std::nullopt;
}

/// Waits up to `max_wait` for the socket or the output pipe, and reads what has arrived. Returns
/// whether any bytes came on the socket.
bool WorkerProcess::read_available(Seconds max_wait) {
  std::array<pollfd, 3> watched{{{has_socket_ ? socket_.get() : -1, POLLIN, 0},
                                 {has_output_ ? output_.get() : -1, POLLIN, 0},
                                 {lookups_.get(), POLLIN, 0}}};
  timespec const limit{0, std::chrono::duration_cast<std::chrono::nanoseconds>(max_wait).count()};
  if (::ppoll(watched.data(), watched.size(), &limit, nullptr) <= 0) return false;
  if (watched[1].revents != 0) has_output_ = relay_.drain(output_.get());
  if (watched[2].revents != 0) answer_lookup();
  if (watched[0].revents == 0) return false;
  thread_local std::array<char, std::size_t{256} << 10U> block;
  auto const count = ::recv(socket_.get(), block.data(), block.size(), MSG_DONTWAIT);
  if (count > 0) reader_.feed({block.data(), static_cast<std::size_t>(count)});
  has_socket_ = count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR));
  return count > 0;
}

void WorkerProcess::answer_lookup() {
  std::array<char, 1024> question{};  // The last byte stays zero, whatever a plugin has sent.
  auto const size = ::recv(lookups_.get(), question.data(), question.size() - 1, MSG_DONTWAIT);
  if (size == 0) lookups_ = Descriptor();
  if (size <= 0) return;
  auto const answer = std::string(question.data(), size) + pack(find_plugin_(question.data()));
  ::send(lookups_.get(), answer.data(), answer.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
}

/// Samples the memory of the worker together with its children. The search may share a CPU with a
/// long slice, so it is spaced out to take a small share of the time.
void WorkerProcess::watch_children() {
  auto const began = Clock::now();
  if (began < next_child_search_) return;
  peak_with_children_ = std::max(peak_with_children_, memory_with_descendants(process_->id()));
  next_child_search_ = began + (phase_ == Phase::measuring ? 200 : 10) * (Clock::now() - began);
}

/// A program or a command has a process group of its own, which the worker's end does not reach.
void WorkerProcess::end_children() const {
  if (!runs_children_ || process_->exit_if_ended()) return;
  process_->signal_group(SIGSTOP);
  kill_descendants_of(process_->id());
}

void WorkerProcess::enforce_limits(Seconds waited) {
  watch_children();
  auto breach = find_breach(limits_, phase_, waited, std::max(memory(), peak_with_children_));
  if (!breach) return;
  if (proc_field(fmt::format("/proc/{}/status", process_->id()), "State").starts_with('T'))
    breach->cause += ", as it was stopped by a signal";
  kill_for(breach->status, breach->cause);
}

/// Gives the worker a moment to send a backtrace, and then kills it and throws WorkerFailure.
void WorkerProcess::kill_for(Status status, std::string const& cause) {
  // The worker's own backtrace would only show that it waits for its child.
  if (runs_children_) raise_failure(status, cause);
  process_->signal_main_thread(backtrace_signal);
  process_->signal_group(SIGCONT);
  auto const phase = phase_;
  for (auto const end = Clock::now() + 200ms;
       has_socket_ && backtrace_.empty() && Clock::now() < end;) {
    read_available(watch_interval);
    take_message();
  }
  phase_ = phase;
  raise_failure(status, cause);
}

void WorkerProcess::raise_failure(Status status, std::string const& cause) {
  auto message = cause + " " + during(phase_);
  auto const exit = process_->exit_if_ended();
  if (has_overflowed_) {
    message += ": it overflowed " + stack_limit_advice();
  } else if (exit && exit->by_signal && exit->number == SIGSEGV && backtrace_.empty()) {
    // Only the main thread has a spare stack on which to report an overflow.
    message += ": perhaps a thread overflowed " + stack_limit_advice();
  }
  end_children();
  process_->signal_group(SIGKILL);
  relay_.drain(output_.get());
  throw WorkerFailure(status, message,
                      {name_of(phase_), relay_.tail(), read_backtrace(backtrace_)});
}

}  // namespace benchdock::host
