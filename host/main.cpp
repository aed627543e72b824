// The benchdock program, which is also its own worker.
#include <cstdlib>

#include "cli/command.hpp"
#include "worker/serve.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): in a worker, the host reports the abort.
int main(int argc, char** argv) {
  using namespace benchdock::host;
  if (argc == 3 && argv[1] == worker_flag)
    return serve_as_worker(static_cast<pid_t>(std::strtol(argv[2], nullptr, 10)));
  return run_program({argv + 1, argv + argc});
}
