// The kinds of stop, and how to answer each, are described in ptrace(2).
#include "profiler/traced_threads.hpp"

#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <thread>

#include "support/descendants.hpp"
#include "support/files.hpp"
#include "support/machine.hpp"

namespace benchdock::host {
namespace {

using namespace std::chrono_literals;

constexpr int system_call_stop = SIGTRAP | 0x80;
constexpr int interrupt_stop = SIGTRAP | PTRACE_EVENT_STOP << 8;

bool is_running(pid_t thread) {
  auto const text = read_start(fmt::format("/proc/{0}/task/{0}/stat", thread), 64);
  auto const name_end = text.rfind(')');
  return name_end != std::string::npos && text.substr(name_end).starts_with(") R");
}

/// Returns how long the thread has waited for a CPU in all its life.
Seconds run_queue_time(pid_t thread) {
  auto const text = read_start(fmt::format("/proc/{0}/task/{0}/schedstat", thread), 64);
  return Nanoseconds(std::strtod(text.c_str() + (text.find(' ') + 1), nullptr));
}

}  // namespace

TracedThreads::TracedThreads(pid_t root) : root_(root) {
  attach_to(root);
  if (threads_.empty()) throw std::runtime_error(with_errno("the system does not allow ptrace"));
  for (auto const& [process, parent] : descendants_of(root)) attach_to(process);
}

void TracedThreads::attach_to(pid_t process) {
  constexpr long options = PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                           PTRACE_O_TRACEEXEC | PTRACE_O_TRACESYSGOOD;
  std::error_code error;
  for (std::filesystem::directory_iterator task(fmt::format("/proc/{}/task", process), error);
       task != end(task); task.increment(error)) {
    auto const id = static_cast<pid_t>(std::strtol(task->path().filename().c_str(), nullptr, 10));
    if (::ptrace(PTRACE_SEIZE, id, nullptr, options) == 0) thread(id);
  }
}

TracedThreads::Thread& TracedThreads::thread(pid_t id) {
  auto const [entry, is_new] = threads_.try_emplace(id);
  if (is_new) {
    auto const process = proc_field(fmt::format("/proc/{}/status", id), "Tgid");
    entry->second = {static_cast<pid_t>(std::strtol(process.c_str(), nullptr, 10)),
                     ++threads_seen_};
  }
  return entry->second;
}

/// Returns a thread that has stopped, with its status, and forgets those that have ended.
std::optional<std::pair<pid_t, int>> TracedThreads::next_stop() {
  constexpr int own_threads = WNOHANG | __WALL | __WNOTHREAD;
  while (true) {
    siginfo_t change{};
    if (::waitid(P_ALL, 0, &change, WEXITED | WSTOPPED | WNOWAIT | own_threads) != 0 ||
        change.si_pid == 0)
      return std::nullopt;
    // The supervisor reaps the root itself.
    has_root_ended_ =
        change.si_pid == root_ && change.si_code != CLD_TRAPPED && change.si_code != CLD_STOPPED;
    int status = 0;
    if (has_root_ended_ || ::waitpid(change.si_pid, &status, own_threads) <= 0) return std::nullopt;
    if (WIFSTOPPED(status)) return std::pair(change.si_pid, status >> 8);
    threads_.erase(change.si_pid);
    unwinder_.forget(change.si_pid);
  }
}

void TracedThreads::serve(pid_t id, int status) {
  auto& stopped = thread(id);
  int const event = status >> 8;
  stopped.is_suspended = event == PTRACE_EVENT_STOP && status != interrupt_stop;
  if (stopped.is_suspended) {
    ::ptrace(PTRACE_LISTEN, id, nullptr, nullptr);
    return;
  }
  bool const is_signal = event == 0 && status != system_call_stop;
  if (event == PTRACE_EVENT_EXEC) unwinder_.forget(id);
  if (auto& call = stopped.call; call && status == system_call_stop) {
    if (std::exchange(call->has_begun, true)) finish_repeat(id, *std::exchange(call, std::nullopt));
  } else if (call && is_signal) {
    // A real signal may cut the call short.
    write_registers(id, std::exchange(call, std::nullopt)->original);
  } else if (auto const registers =
                 !call && status == interrupt_stop ? read_registers(id) : std::nullopt) {
    call = repeat_if_cut_short(id, *registers);
  }
  ::ptrace(stopped.call ? PTRACE_SYSCALL : PTRACE_CONT, id, nullptr, long{is_signal ? status : 0});
}

bool TracedThreads::serve_stops() {
  bool found_any = false;
  while (auto const stop = next_stop()) {
    serve(stop->first, stop->second);
    found_any = true;
  }
  return found_any;
}

/// Interrupts the threads at once, and reads each one's stack. Returns whether all could be held.
bool TracedThreads::hold(std::set<pid_t> ids) {
  std::map<pid_t, Seconds> queued;
  for (auto const id : ids) queued[id] = run_queue_time(id);
  auto const began = Clock::now();
  std::erase_if(ids, [&](pid_t id) {
    return ::ptrace(PTRACE_INTERRUPT, id, nullptr, nullptr) != 0 && threads_.erase(id) > 0;
  });
  bool are_all_held = true;
  // The wait is limited, as a thread cannot stop while the kernel waits for a disk on its behalf.
  for (Seconds waited{}; !ids.empty() && waited < 100ms && !has_root_ended_;
       waited = Clock::now() - began) {
    auto const stop = next_stop();
    std::erase_if(ids, [&](pid_t id) { return !threads_.contains(id); });
    if (!stop) {
      waited < 100us ? std::this_thread::yield() : std::this_thread::sleep_for(20us);
      continue;
    }
    auto const [id, status] = *stop;
    auto const registers =
        ids.erase(id) > 0 && status == interrupt_stop ? read_registers(id) : std::nullopt;
    if (!registers) {
      serve(id, status);
      are_all_held = false;
      continue;
    }
    auto& held = threads_.at(id);
    held.is_held = true;
    held.waiting_samples = was_waiting(*registers) ? held.waiting_samples + 1 : 0;
    held.latest = {unwinder_.unwind(held.process, frame_of(*registers))};
    if (waited > 100us && is_in_system_call(*registers) && held.waiting_samples == 0)
      held.latest.system_call_time =
          std::max<Seconds>(0s, waited - (run_queue_time(id) - queued[id]));
  }
  return are_all_held && ids.empty();
}

std::vector<TracedThreads::Stop> TracedThreads::stop_all(bool includes_root) {
  // A thread that seems to sleep for good, as in an idle pool, is not woken for each sample.
  constexpr int long_wait_samples = 50;
  std::vector<pid_t> counted;
  for (auto const& [id, each] : threads_) {
    if (!each.is_suspended && (includes_root || each.process != root_)) counted.push_back(id);
  }
  if (counted.empty()) return {};
  auto const awaited = std::ranges::max(counted, {}, [&](pid_t id) {
    auto const& each = threads_.at(id);
    return std::pair(each.process == id,
                     includes_root && id == root_ ? threads_seen_ + 1 : each.age);
  });
  std::set<pid_t> to_stop;
  for (auto const id : counted) {
    auto const& each = threads_.at(id);
    if (!each.call && (id == awaited || each.waiting_samples < long_wait_samples || is_running(id)))
      to_stop.insert(id);
  }
  if (!hold(std::move(to_stop))) return {};

  std::vector<Stop> stops;
  for (auto const id : counted) {
    auto const found = threads_.find(id);
    if (found != threads_.end() &&
        (found->second.call ? is_running(id) : found->second.waiting_samples == 0))
      stops.push_back(found->second.latest);
  }
  if (stops.empty() && threads_.contains(awaited)) stops.push_back(threads_.at(awaited).latest);
  return stops;
}

void TracedThreads::resume_all() {
  for (auto& [id, each] : threads_) {
    each.latest.system_call_time = {};
    if (std::exchange(each.is_held, false)) serve(id, interrupt_stop);
  }
}

}  // namespace benchdock::host
