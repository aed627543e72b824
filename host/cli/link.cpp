// The `link` command.
#include "engine/link.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/console_observer.hpp"
#include "cli/options.hpp"
#include "model/layouts.hpp"

namespace benchdock::host {

int link_command(Invocation const& invocation) {
  require_words(invocation, 1, std::string::npos, "a compiler's link command after --");
  auto const layouts = invocation.value("layouts").value_or("auto");
  ConsoleObserver observer;
  auto const done = link_with_layouts(
      invocation.words,
      layouts == "auto" ? default_layouts : read_count_flag("--layouts", layouts, 1, max_layouts),
      invocation.has("only-benchmarks"), observer);
  if (!done.out.empty()) print_to_stdout(done.out + "\n");
  if (!done.errors.empty()) print_to_stderr(done.errors + "\n");
  return done.succeeded ? exit_ok : exit_failed;
}

}  // namespace benchdock::host
