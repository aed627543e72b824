// Starts the worker executable in its two roles: as a worker, and as the reaper.
#include "supervisor/spawner.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <random>

#include "protocol/messages.hpp"
#include "supervisor/runner.hpp"
#include "support/preload.hpp"

namespace benchdock::host {
namespace {

/// A traced worker's variables may name libraries that benchdock itself must not load. So they have
/// this before their names until it has become the worker.
constexpr std::string_view held_back_prefix = "BENCHDOCK_HELD_BACK_";

/// Starts a tracer, and changes `worker` so that it waits for that tracer on `socket`.
std::unique_ptr<Process> spawn_tracer(std::string const& record, ProcessOptions& worker,
                                      Descriptor& socket) {
  Descriptor its_socket;
  std::tie(socket, its_socket) = make_socket_pair();
  worker.words.insert(worker.words.begin(), {own_executable(), traced_command});
  worker.executable.clear();
  worker.descriptors[worker_executable_descriptor] = socket.get();
  for (auto const& [name, value] : std::exchange(worker.variables, {}))
    worker.variables[std::string(held_back_prefix) + name] = value;
  return std::make_unique<Process>(
      ProcessOptions{.words = {own_executable(), tracer_command, record},
                     .descriptors = {its_socket.get(), -1, -1}});
}

}  // namespace

int prepare_traced_worker() {
  std::vector<std::string> held_back;
  for (auto* const* entry = environ; *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with(held_back_prefix)) held_back.emplace_back(*entry);
  }
  for (auto const& entry : held_back) {
    auto const name = entry.substr(0, entry.find('='));
    ::unsetenv(name.c_str());
    ::setenv(name.c_str() + held_back_prefix.size(), entry.c_str() + name.size() + 1, 1);
  }
  return worker_executable_descriptor;
}

Spawner::Spawner()
    : path_(install_prefix() / "lib/benchdock/benchdock-worker"),
      executable_(::open(path_.c_str(), O_PATH | O_CLOEXEC)) {
  if (!executable_) {
    throw std::runtime_error(with_errno("cannot open the worker, " + path_.string()) +
                             "; benchdock needs its whole installation, so install it again");
  }
  run_id_ = std::to_string(::getpid()) + "-" + std::to_string(std::random_device()());
  auto [ours, theirs] = make_socket_pair();
  reaper_input_ = std::move(ours);
  auto options = options_for(reap_role, run_id_);
  options.descriptors[STDIN_FILENO] = theirs.get();
  options.has_own_session = true;
  reaper_ = std::make_unique<Process>(options);
}

Spawner::~Spawner() {
  reaper_input_ = Descriptor();
  reaper_->wait();
}

ProcessOptions Spawner::options_for(char const* role, std::string argument) const {
  std::vector descriptors(worker_executable_descriptor + 1, -1);
  descriptors[worker_executable_descriptor] = executable_.get();
  return {.words = {path_, role, std::move(argument)},
          .executable = "/proc/self/fd/" + std::to_string(worker_executable_descriptor),
          .descriptors = std::move(descriptors)};
}

SpawnedWorker Spawner::spawn_worker(Path const& program, Environment variables, int socket,
                                    int lookups, int output) const {
  auto options = options_for(serve_role, std::to_string(::getpid()));
  options.variables = std::move(variables);
  if (!program.empty()) {
    options.executable = options.words[0] = program;
    // benchdock-worker has this library's code in it.
    append_to(options.variables, "LD_PRELOAD", preload_name(guards_library));
  }
  SpawnedWorker worker;
  Descriptor to_tracer;
  if (auto const record = options.variables.extract(trace_variable))
    worker.tracer = spawn_tracer(record.mapped(), options, to_tracer);
  // The variable holds a list of run ids, because a plugin in another run may have started this
  // run.
  prepend_to(options.variables, run_variable, run_id_);
  options.descriptors[STDOUT_FILENO] = options.descriptors[STDERR_FILENO] = output;
  options.descriptors[worker_socket_descriptor] = socket;
  options.descriptors[worker_lookup_descriptor] = lookups;
  worker.process = std::make_unique<Process>(options);
  tell_reaper(worker.process->id());
  return worker;
}

void Spawner::end_worker(SpawnedWorker worker) const {
  // The reaper must forget the group before the worker is reaped and its id is free for reuse.
  worker.process->signal_group(SIGKILL);
  tell_reaper(-worker.process->id());
}

void Spawner::tell_reaper(pid_t change) const {
  send_all(reaper_input_.get(), {reinterpret_cast<char const*>(&change), sizeof change});
}

}  // namespace benchdock::host
