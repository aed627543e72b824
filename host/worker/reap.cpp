// The reaper reads the workers' process groups from standard input, which only the supervisor holds
// open. When the input ends, it kills those groups and any other descendants of the run.
#include "worker/reap.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "protocol/messages.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Kills every process whose environment carries the run's id. This finds even a descendant that
/// has left its process group, as a daemon does.
void kill_descendants(std::string const& run_id) {
  auto const is_mark = [&](std::string const& variable) {
    return variable.starts_with(std::string(run_variable) + "=") &&
           std::ranges::count(split(variable.substr(variable.find('=') + 1), ':'), run_id) > 0;
  };
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error); entry != end(entry);
       entry.increment(error)) {
    auto const id = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    if (id > 0 &&
        std::ranges::any_of(split(read_if_present(entry->path() / "environ"), '\0'), is_mark))
      ::kill(id, SIGKILL);
  }
}

}  // namespace

int serve_as_reaper(std::string const& run_id) {
  // A batch system sends these signals to every process of a job, and the reaper must end last.
  for (int const signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
  std::set<pid_t> groups;
  for (pid_t change = 0; ::read(STDIN_FILENO, &change, sizeof change) == sizeof change;) {
    if (change > 0) groups.insert(change);
    groups.erase(-change);
  }
  for (auto const group : groups) ::kill(-group, SIGKILL);
  kill_descendants(run_id);
  return 0;
}

}  // namespace benchdock::host
