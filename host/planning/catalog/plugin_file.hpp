// What a plugin's file says of itself, before any of its code runs.
#pragma once

#include "support/elf.hpp"

namespace benchdock::host {

struct PluginFile {
  Path path;
  std::string name;  // empty if there is no note to read
  std::string version;
  bool optimised = true;
  std::string fault;  // why it cannot be loaded, and how to mend that; or empty
};

PluginFile inspect_plugin(Path const& path);
PluginFile inspect_plugin(ElfFile const& elf);

/// For plugins, ops, implementations and parameters: letters, digits, _ and -.
bool is_plain_name(std::string_view name);

/// "cannot load the plugin PATH: CAUSE".
std::string load_failure(Path const& path, std::string const& cause);

}  // namespace benchdock::host
