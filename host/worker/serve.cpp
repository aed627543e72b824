// A worker process: its socket to the supervisor, the CPUs that it runs on, and its loop over jobs.
#include "worker/serve.hpp"

#include <fcntl.h>
#include <linux/mempolicy.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <benchdock/keep.hpp>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <random>

#include "protocol/messages.hpp"
#include "support/machine.hpp"
#include "support/units.hpp"
#include "worker/backtrace.hpp"
#include "worker/jobs.hpp"
#include "worker/pages.hpp"
#include "worker/runtime/registry.hpp"

namespace benchdock::host {
namespace {

/// Far above the numbers that a careless plugin closes or writes to.
constexpr int safe_descriptor = 900;

class Connection final : public SupervisorChannel {
 public:
  Connection() : socket_(::fcntl(worker_socket_descriptor, F_DUPFD_CLOEXEC, safe_descriptor)) {
    if (socket_ < 0)
      socket_ = ::fcntl(worker_socket_descriptor, F_DUPFD_CLOEXEC, worker_socket_descriptor);
    ::close(worker_socket_descriptor);
  }

  int socket() const { return socket_; }

  void send(MessageKind kind, std::string_view payload) {
    std::scoped_lock const lock(mutex_);
    // A child that a plugin forked, and that came back here, must not speak for the worker.
    if (::getpid() != process_) ::_exit(0);
    if (!write_all(socket_, frame(kind, payload))) ::_exit(exit_lost_connection);
  }

  /// Nothing once the host has hung up.
  std::optional<Message> receive() {
    std::scoped_lock const lock(mutex_);
    while (true) {
      if (auto message = reader_.next()) return message;
      std::array<char, 4096> block;
      auto const count = ::recv(socket_, block.data(), block.size(), 0);
      if (count == 0) return std::nullopt;
      if (count < 0 && errno != EINTR) ::_exit(exit_lost_connection);
      if (count > 0) reader_.feed({block.data(), static_cast<std::size_t>(count)});
    }
  }

  void settle(Job const& job) {
    allowed_ = {job.cpus.begin(), job.cpus.end()};
    if (!allowed_.empty()) set_affinity(allowed_);
    if (job.memory_node >= 0 && job.memory_node < 64) {
      unsigned long const nodes = 1UL << job.memory_node;
      ::syscall(SYS_set_mempolicy, MPOL_PREFERRED, &nodes, 8 * sizeof nodes + 1);
    }
  }

  void enter(Phase phase) override { send(MessageKind::phase, pack(phase)); }
  Grant begin(Traits const& traits) override { return exchange(MessageKind::ready, pack(traits)); }
  Grant next(Slice const& finished) override {
    return exchange(MessageKind::slice, pack(finished));
  }

  PluginFile find_plugin(std::string const& name) override {
    if (::getpid() != process_) {
      return {.fault = "a forked child cannot load the plugin " + name +
                       "; open its op before the fork"};
    }
    return unpack_plugin_file(ask(MessageKind::find_plugin, name));
  }

 private:
  std::string ask(MessageKind kind, std::string_view payload) {
    std::scoped_lock const lock(mutex_);
    send(kind, payload);
    auto message = receive();
    if (!message) ::_exit(exit_lost_connection);
    return std::move(message->payload);
  }

  Grant exchange(MessageKind kind, std::string_view payload) {
    auto const grant = unpack_grant(ask(kind, payload));
    if (std::exchange(pinned_to_, grant.cpu) != grant.cpu) move_to(grant.cpu);
    if (grant.moves_pages != 0) move_pages();
    return grant;
  }

  void move_to(std::int64_t cpu) const {
    if (cpu >= 0) return set_affinity({static_cast<int>(cpu)});
    // Threads that were started meanwhile have inherited the pin.
    auto const pin = allowed_cpus();
    std::error_code error;
    for (auto const& task : std::filesystem::directory_iterator("/proc/self/task", error)) {
      auto const thread =
          static_cast<pid_t>(std::strtol(task.path().filename().c_str(), nullptr, 10));
      if (allowed_cpus(thread) == pin) set_affinity(allowed_, thread);
    }
  }

  int socket_;
  pid_t process_ = ::getpid();
  std::recursive_mutex mutex_;  // keeps another thread's question from taking this one's answer
  MessageReader reader_;
  Cpus allowed_;
  std::int64_t pinned_to_ = -1;
};

/// The kernel places the heap at a random page, but what lies in it would have the same offsets in
/// every worker. Then a lucky alignment on one side would pass for faster code.
void shift_heap() {
  static std::array<void*, 8> blocks;  // Never freed.
  std::minstd_rand random(Clock::now().time_since_epoch().count());
  for (auto& block : blocks) keep(block = std::malloc(16 + random() % 4096));
}

}  // namespace

int serve_as_worker(pid_t supervisor) {
  // The host may have died before this took effect.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != supervisor) return exit_lost_connection;
  ::prctl(PR_SET_NAME, "benchdock");
  // When memory runs out, the kernel should take a worker, not the host.
  write_all(Descriptor(::open("/proc/self/oom_score_adj", O_WRONLY)).get(), "1000");
  // Or a crash would take the last lines with it.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);

  shift_heap();
  // Never destroyed, because a plugin's threads and destructors may run after this function.
  static auto& connection = *new Connection;
  send_backtraces_to(connection.socket());
  while (auto const message = connection.receive()) {
    auto const job = unpack_job(message->payload);
    connection.settle(job);
    if (job.task) registry().skip_descriptions();
    auto const done = pack(do_job(job, connection));
    std::fflush(stdout);
    connection.send(MessageKind::done, done);
  }
  return 0;
}

}  // namespace benchdock::host
