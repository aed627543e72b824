// Reads the descriptions of loaders, which let a plugin be a script in another language.
#pragma once

#include <optional>
#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

/// docs/reference/abi.md describes the file that these come from.
struct Loader {
  std::string suffix;
  std::vector<std::string> marks;
  std::string declaration;
  std::string example;
  Path worker;
  std::string listing_argument;  // has the worker list the plugins of packages; may be empty
};

/// Returns the loader for files with such a name, or null. Throws InputError if a description
/// cannot be read.
Loader const* loader_of(Path const& file);

/// Asks each loader for the plugins that the installed packages of its language offer. Each path is
/// a plugin, or a folder of them. A loader that cannot start offers none.
std::vector<Path> plugins_of_packages();

/// Returns whether a file is a script that is meant to be a plugin, whether or not it succeeds.
bool is_marked_script(Path const& file);

struct ScriptDeclaration {
  std::string name;
  std::string version;
};

/// Finds the plugin that a script declares, without running it.
std::optional<ScriptDeclaration> declaration_in(Path const& file);

}  // namespace benchdock::host
