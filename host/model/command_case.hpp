// A case whose variants are plain commands, from `exec` or from a manifest's `commands`.
#pragma once

#include <array>

#include "model/value_files.hpp"

namespace benchdock::host {

/// The plugin name in the id of every command, and the parameter that tells a case's commands
/// apart.
inline constexpr char const* commands_plugin = "exec";
inline constexpr char const* command_param = "command";

/// The texts are as the user wrote them, with {NAME} for the value of a parameter.
struct CommandVariant {
  std::string label;
  std::string text;
  std::string prepare;
  std::string cleanup;
};

/// Where a command's standard output goes. `compared` is a temporary file, for `same_output`.
enum class CommandOutlet { pipe, null, file, compared };
constexpr auto names(CommandOutlet /*tag*/) {
  return std::array{"pipe", "null", "file", "compared"};
}

struct CommandCase {
  std::string name;  // without the plugin's
  std::vector<CommandVariant> variants;
  Named<std::vector<Scalar>> params;
  Named<ValueFiles> files;
  std::string input;
  Path directory;  // if empty, the folder that its workers start in
  CommandOutlet outlet = CommandOutlet::pipe;
  std::string output_file;
  bool uses_shell = false;
  bool ignores_failure = false;
};

}  // namespace benchdock::host
