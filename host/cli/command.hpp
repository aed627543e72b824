// Describes a command and its flags. Parsing, help, the man page and shell completion are all
// driven by these descriptions.
#pragma once

#include <optional>
#include <span>

#include "support/scalar.hpp"

namespace benchdock::host {

struct Flag {
  std::string name;   // without the dashes
  std::string value;  // the placeholder for its value, such as FILE; in brackets if it may be left
                      // out; empty for a switch
  std::string doc;
  bool repeats = false;
};

struct FlagGroup {
  std::string title;
  std::vector<Flag> flags;
};

/// A command line, checked against its command's flags.
struct Invocation {
  std::string command;
  std::vector<std::string> words;
  Named<std::string> flags;  // in the order given

  bool has(std::string_view flag) const { return find_named(flags, flag) != nullptr; }
  std::optional<std::string> value(std::string_view flag) const;
  std::vector<std::string> values(std::string_view flag) const;
};

struct Command {
  std::string name;
  std::string words;  // the usage of its positional arguments, such as [MANIFEST...]
  std::string summary;
  std::string details;
  std::vector<FlagGroup> groups;
  int (*run)(Invocation const& invocation);
};

std::span<Command const> all_commands();

/// Parses the arguments that follow the command's name. Every command also accepts --help. Throws
/// InputError for a flag that is unknown, is wrongly repeated, or lacks its value.
Invocation parse_invocation(Command const& command, std::vector<std::string> const& arguments);

/// Runs the `benchdock` program on its command-line arguments. Returns the exit code.
int run_program(std::vector<std::string> const& arguments);

}  // namespace benchdock::host
