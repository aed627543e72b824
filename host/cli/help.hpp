// The texts that describe the commands: help, the man page and shell completion.
#pragma once

#include "cli/command.hpp"

namespace benchdock::host {

std::string program_help();
std::string command_help(Command const& command);
std::string man_page();
std::string bash_completion();
std::string zsh_completion();

/// Returns a flag as the help shows it, such as "--out FILE".
inline std::string flag_usage(Flag const& flag) {
  return "--" + flag.name + (flag.value.empty() ? "" : " " + flag.value);
}

}  // namespace benchdock::host
