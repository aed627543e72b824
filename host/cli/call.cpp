// The `call` command.
#include "engine/call.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/console_observer.hpp"
#include "cli/options.hpp"
#include "cli/signals.hpp"

namespace benchdock::host {

int call_command(Invocation const& invocation) {
  require_words(invocation, 1, std::string::npos,
                "an op, such as truncated_normal.sample; `benchdock list ops` shows them");
  OpCall call{.op = invocation.words[0],
              .impl = invocation.value("impl").value_or(""),
              .arguments = {invocation.words.begin() + 1, invocation.words.end()},
              .outs = invocation.values("out"),
              .selection = selection_request(invocation)};
  if (auto const take = invocation.value("take"))
    call.take = read_count_flag("--take", *take, 0, std::numeric_limits<std::int64_t>::max());
  ConsoleObserver observer;
  print_to_stdout(call_op(call, observer, signal_stop_token()));
  return exit_ok;
}

}  // namespace benchdock::host
