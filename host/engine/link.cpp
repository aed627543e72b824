// The command runs unchanged first, so that the file itself is the one that it would have made.
#include "engine/link.hpp"

#include <unistd.h>

#include "builds/internal_commands.hpp"
#include "builds/layouts/add_layouts.hpp"
#include "builds/layouts/deferred_link.hpp"
#include "builds/watch/tracer.hpp"
#include "planning/catalog/harnesses.hpp"
#include "reach/run_watch.hpp"
#include "supervisor/spawner.hpp"
#include "support/elf.hpp"

namespace benchdock::host {

CommandOutput link_with_layouts(std::vector<std::string> const& command, std::size_t layouts,
                                bool only_benchmarks, Observer& observer) {
  if (!variable_or_empty(linking_variable).empty()) return capture_output(command);
  ::setenv(linking_variable, "1", 1);
  std::unique_ptr<char const, int (*)(char const*)> const unset(linking_variable, ::unsetenv);
  auto done = capture_output(command);
  if (!done.succeeded) return done;
  auto const is_wanted = [&](Path const& file) {
    return !only_benchmarks || !is_executable(file) || Harnesses({}).of(file) != nullptr;
  };
  auto const outcome = add_layouts(command, layouts, is_wanted);
  if (!outcome.warning.empty()) observer.on_warning(outcome.warning);
  if (outcome.are_lost) report_lost_layouts(outcome.warning);
  return done;
}

std::optional<int> serve_internal_command(std::vector<std::string> const& arguments) {
  if (arguments.size() == 2 && arguments[0] == tracer_command) {
    watch_worker(Descriptor(STDIN_FILENO), arguments[1]);
    return EXIT_SUCCESS;
  }
  if (arguments.size() > 1 && arguments[0] == traced_command) {
    become_traced(prepare_traced_worker(), {arguments.begin() + 1, arguments.end()});
  }
  return run_internal_command(arguments);
}

}  // namespace benchdock::host
