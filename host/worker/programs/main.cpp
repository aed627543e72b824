// The benchdock-worker executable. The supervisor starts it as a worker, or as the reaper.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "protocol/messages.hpp"
#include "worker/reap.hpp"
#include "worker/serve.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): the supervisor reports the abort.
int main(int argc, char** argv) {
  using namespace benchdock::host;
  std::string_view const role = argc == 3 ? argv[1] : "";
  ::close(worker_executable_descriptor);
  if (role == serve_role)
    return serve_as_worker(static_cast<pid_t>(std::strtol(argv[2], nullptr, 10)));
  if (role == reap_role) return serve_as_reaper(argv[2]);
  std::fputs("benchdock-worker is started by benchdock; run that instead\n", stderr);
  return 2;
}
