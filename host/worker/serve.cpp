// A worker process: its socket to the supervisor, the CPUs that it runs on, and its loop over jobs.
#include "worker/serve.hpp"

#include <fcntl.h>
#include <linux/mempolicy.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>

#include "protocol/messages.hpp"
#include "support/machine.hpp"
#include "support/units.hpp"
#include "worker/backtrace.hpp"
#include "worker/guards.hpp"
#include "worker/jobs.hpp"
#include "worker/runtime/heap.hpp"
#include "worker/runtime/registry.hpp"
#include "worker/runtime/timer_state.hpp"

namespace benchdock::host {
namespace {

/// The socket is moved to this descriptor or above, far from the numbers that a careless plugin
/// closes or writes to.
constexpr int safe_descriptor = 900;

/// Gives an inherited descriptor a high number, if the limit on open files allows that.
int move_out_of_reach(int descriptor) {
  auto moved = ::fcntl(descriptor, F_DUPFD_CLOEXEC, safe_descriptor);
  if (moved < 0) moved = ::fcntl(descriptor, F_DUPFD_CLOEXEC, worker_executable_descriptor);
  ::close(descriptor);
  return moved;
}

/// The worker's end of the socket to the supervisor. It also applies the CPU pinning that a grant
/// asks for.
class Connection final : public SupervisorChannel {
 public:
  int socket() const { return socket_; }
  Guards& guards() { return guards_; }

  void send(MessageKind kind, std::string_view payload) const {
    // If a plugin forked and the child returned here, the child must not send the worker's
    // messages.
    if (::getpid() != process_) ::_exit(0);
    if (kind != MessageKind::phase) guards_.begin_waiting();
    if (!write_all(socket_, frame(kind, payload))) ::_exit(exit_lost_connection);
  }

  /// Waits for the next message. Returns nothing once the supervisor has closed the socket.
  std::optional<Message> receive() {
    while (true) {
      if (auto message = reader_.next()) return message;
      std::array<char, 4096> block;
      auto const count = ::recv(socket_, block.data(), block.size(), 0);
      if (count == 0) {
        guards_.end_waiting(true);
        return std::nullopt;
      }
      if (count < 0 && errno != EINTR) ::_exit(exit_lost_connection);
      if (count > 0) reader_.feed({block.data(), static_cast<std::size_t>(count)});
    }
  }

  /// Restricts this worker to the job's CPUs, and makes it prefer the job's NUMA node.
  void settle(Job const& job) {
    guards_.end_waiting(true);
    allowed_ = {job.cpus.begin(), job.cpus.end()};
    if (!allowed_.empty()) set_affinity(allowed_);
    if (job.memory_node >= 0 && job.memory_node < 64) {
      unsigned long const nodes = 1UL << job.memory_node;
      ::syscall(SYS_set_mempolicy, MPOL_PREFERRED, &nodes, 8 * sizeof nodes + 1);
    }
  }

  void enter(Phase phase) override { send(MessageKind::phase, pack(phase)); }
  Grant begin(Traits const& traits) override {
    auto completed = traits;
    completed.timer_address = reinterpret_cast<std::uintptr_t>(&current_timer);
    return exchange(MessageKind::ready, pack(completed));
  }
  Grant next(Slice const& finished) override {
    return exchange(MessageKind::slice, pack(finished));
  }

  PluginFile find_plugin(std::string const& name) override {
    std::string answer(max_lookup_bytes, '\0');
    auto const question = name.substr(0, 255) + '\0';  // No plugin has a longer name.
    while (send_all(lookups_, question)) {
      auto const size = TEMP_FAILURE_RETRY(::recv(lookups_, answer.data(), answer.size(), 0));
      if (size <= 0) break;
      auto const packet = std::string_view(answer).substr(0, size);
      if (packet.starts_with(question)) return unpack_plugin_file(packet.substr(question.size()));
    }
    return {.fault = "cannot look for the plugin " + name +
                     ": a plugin closed a descriptor that it does not own"};
  }

 private:
  Grant exchange(MessageKind kind, std::string_view payload) {
    send(kind, payload);
    auto const message = receive();
    if (!message) ::_exit(exit_lost_connection);
    auto const grant = unpack_grant(message->payload);
    guards_.end_waiting(grant.was_frozen != 0);
    if (std::exchange(pinned_to_, grant.cpu) != grant.cpu) move_to(grant.cpu);
    return grant;
  }

  void move_to(std::int64_t cpu) const {
    if (cpu >= 0) return set_affinity({static_cast<int>(cpu)});
    // Unpin every thread that has this thread's affinity, since threads that were started while it
    // was pinned have inherited the pin.
    auto const pin = allowed_cpus();
    std::error_code error;
    for (auto const& task : std::filesystem::directory_iterator("/proc/self/task", error)) {
      auto const thread =
          static_cast<pid_t>(std::strtol(task.path().filename().c_str(), nullptr, 10));
      if (allowed_cpus(thread) == pin) set_affinity(allowed_, thread);
    }
  }

  int socket_ = move_out_of_reach(worker_socket_descriptor);
  int lookups_ = move_out_of_reach(worker_lookup_descriptor);
  pid_t process_ = ::getpid();
  Guards guards_{Descriptor(move_out_of_reach(::open("/proc/self/exe", O_RDONLY)))};
  MessageReader reader_;
  Cpus allowed_;
  std::int64_t pinned_to_ = -1;
};

}  // namespace

int serve_as_worker(pid_t supervisor) {
  // Have the kernel kill this worker when the supervisor dies. The supervisor may have died
  // already, so check that it is still the parent.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != supervisor) return exit_lost_connection;
  ::prctl(PR_SET_NAME, "benchdock");
  // When memory runs out, the kernel should kill a worker, not the supervisor.
  write_all(Descriptor(::open("/proc/self/oom_score_adj", O_WRONLY)).get(), "1000");
  // The worker is a background job, so a child that used the terminal would be stopped for it.
  ::ioctl(Descriptor(::open("/dev/tty", O_RDONLY | O_NONBLOCK)).get(), TIOCNOTTY);
  // Standard output is line-buffered, so that a crash does not lose the plugin's last lines.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);

  shift_heap();
  // Never destroyed, because a plugin's threads and destructors may run after this function.
  static auto& connection = *new Connection;
  send_backtraces_to(connection.socket());
  while (auto const message = connection.receive()) {
    auto const job = unpack_job(message->payload);
    connection.settle(job);
    if (job.task) registry().skip_descriptions();
    bool const is_case = job.task && std::holds_alternative<CaseTask>(*job.task);
    if (is_case) connection.guards().begin_case();
    auto done = do_job(job, connection);
    if (is_case) done.worker_result.collision = connection.guards().end_case();
    std::fflush(stdout);
    connection.send(MessageKind::done, pack(done));
  }
  return 0;
}

}  // namespace benchdock::host
