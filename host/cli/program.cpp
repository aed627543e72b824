// Picks the command, and turns what it throws into a message and an exit code.
#include <csignal>

#include "cli/console.hpp"
#include "cli/exit_codes.hpp"
#include "cli/help.hpp"
#include "cli/signals.hpp"
#include "engine/errors.hpp"
#include "engine/link.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns the end of an error message, which says how to apply the remedy on the command line.
char const* advice_for(Remedy remedy) {
  switch (remedy) {
    case Remedy::select_something:
      return ": give a manifest with benchmarks, --filter GLOB, or a --plugin that has cases. Try "
             "`benchdock run quick` or `benchdock list`";
    case Remedy::list_cases:
      return "; `benchdock list cases` shows what there is";
    case Remedy::compare_builds:
      return "; use `benchdock compare` for two builds of one plugin";
    case Remedy::separate_kinds:
      return "; compare takes builds or results files, not some of each, a manifest as --manifest, "
             "and a revision that is named like a file as git:NAME";
    case Remedy::start_again:
      return "; run without --resume to start again";
    case Remedy::resume_here:
      return "; drop --slurm to carry on here, or --resume to start again";
    case Remedy::rejoin_job:
      return "; add --resume to rejoin it, or cancel it with scancel";
    case Remedy::move_output:
      return "; give --out another place";
  }
  return "";
}

void set_up_process() {
  // With these signals ignored, a closed pipe or a file size limit makes a write fail instead of
  // killing the program, which can then save its results and report the error.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // If SIGCHLD were inherited as ignored, the kernel would discard the workers' exit statuses.
  std::signal(SIGCHLD, SIG_DFL);
  occupy_standard_descriptors();
}

int dispatch(std::vector<std::string> arguments) {
  if (arguments.empty()) {
    print_to_stderr(program_help());
    return exit_bad_input;
  }
  if (arguments.size() == 2 && arguments[0] == "help") arguments = {arguments[1], "--help"};
  auto const& name = arguments[0];
  if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
    print_to_stdout(name == "--version" ? "benchdock " BENCHDOCK_VERSION "\n" : program_help());
    return exit_ok;
  }
  auto const commands = all_commands();
  auto const* const command = find_by_name(commands, name);
  if (command == nullptr)
    throw InputError("there is no command " + in_quotes(name) + suggest(name, names_of(commands)));
  auto const invocation = parse_invocation(*command, {arguments.begin() + 1, arguments.end()});
  if (!invocation.has("help")) return command->run(invocation);
  print_to_stdout(command_help(*command));
  return exit_ok;
}

}  // namespace

int run_program(std::vector<std::string> const& arguments) {
  try {
    // A compiler must inherit the signals and descriptors that its build has.
    if (auto const code = serve_internal_command(arguments)) return *code;
    set_up_process();
    return dispatch(arguments);
  } catch (Stopped const&) {
    return exit_signal_base + stop_signal();
  } catch (RequestRefused const& error) {
    print_error(error.what() + std::string(advice_for(error.remedy)));
    return exit_bad_input;
  } catch (DiagnosticError const& error) {
    print_to_stderr(error.what() + std::string("\n"));
    return exit_bad_input;
  } catch (std::exception const& error) {
    print_error(error.what());
    return dynamic_cast<InputError const*>(&error) != nullptr ? exit_bad_input : exit_failed;
  }
}

}  // namespace benchdock::host
