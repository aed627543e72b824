// The `validate` command.
#include "engine/validate.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/console_observer.hpp"
#include "cli/options.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {

int validate_command(Invocation const& invocation) {
  require_words(invocation, 1, 1, "one plugin file");
  ConsoleObserver observer;
  auto const findings =
      validate_plugin(invocation.words[0], selection_request(invocation), observer);
  std::string text;
  for (auto const& error : findings.errors) text += "error: " + error + "\n";
  for (auto const& warning : findings.warnings) text += "warning: " + warning + "\n";
  text += findings.errors.empty() ? "valid: " + findings.summary
                                  : "not valid: " + count_of(findings.errors.size(), "error");
  print_to_stdout(printable_lines(text + "\n"));
  return findings.errors.empty() ? exit_ok : exit_failed;
}

}  // namespace benchdock::host
