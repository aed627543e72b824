// Starts the worker executable in its two roles: as a worker, and as the reaper.
#include "supervisor/spawner.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <random>

#include "protocol/messages.hpp"
#include "supervisor/runner.hpp"
#include "support/preload.hpp"

namespace benchdock::host {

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

std::unique_ptr<Process> Spawner::spawn_worker(Path const& program, Environment variables,
                                               int socket, int lookups, int output) const {
  auto options = options_for(serve_role, std::to_string(::getpid()));
  options.variables = std::move(variables);
  if (!program.empty()) {
    options.executable = options.words[0] = program;
    // benchdock-worker has this library's code in it.
    append_to(options.variables, "LD_PRELOAD", preload_name(guards_library));
  }
  if (auto const record = options.variables.extract(trace_variable)) {
    options.words.insert(options.words.begin(), {own_executable(), "_trace", record.mapped()});
    options.executable.clear();
    // The worker's variables may name libraries that benchdock itself must not load.
    for (auto const& [name, value] : std::exchange(options.variables, {}))
      options.variables[std::string(held_back_prefix) + name] = value;
  }
  // The variable holds a list of run ids, because a plugin in another run may have started this
  // run.
  prepend_to(options.variables, run_variable, run_id_);
  options.descriptors[STDOUT_FILENO] = options.descriptors[STDERR_FILENO] = output;
  options.descriptors[worker_socket_descriptor] = socket;
  options.descriptors[worker_lookup_descriptor] = lookups;
  auto worker = std::make_unique<Process>(options);
  tell_reaper(worker->id());
  return worker;
}

void Spawner::end_worker(std::unique_ptr<Process> worker) const {
  // The reaper must forget the group before the worker is reaped and its id is free for reuse.
  worker->signal_group(SIGKILL);
  tell_reaper(-worker->id());
  worker.reset();
}

void Spawner::tell_reaper(pid_t change) const {
  send_all(reaper_input_.get(), {reinterpret_cast<char const*>(&change), sizeof change});
}

}  // namespace benchdock::host
