// What a plugin's file says of itself, before any of its code runs.
#pragma once

#include <functional>

#include "support/files.hpp"

namespace benchdock::host {

struct PluginFile {
  Path path;
  std::string name;  // empty if there is no note to read
  std::string version;
  bool optimised = true;
  std::string fault;  // why it cannot be loaded, and how to mend that; or empty
};

/// Finds a plugin's file by the plugin's name. If there is no such plugin, the path is empty and
/// `fault` says where it was sought.
using FindPlugin = std::function<PluginFile(std::string const& name)>;

/// For plugins, ops, implementations and parameters: letters, digits, _ and -.
bool is_plain_name(std::string_view name);

/// "cannot load the plugin PATH: CAUSE".
std::string load_failure(Path const& path, std::string const& cause);

void fields(PluginFile& value, auto&& field) {
  field("path", value.path);
  field("name", value.name);
  field("version", value.version);
  field("optimised", value.optimised);
  field("fault", value.fault);
}

}  // namespace benchdock::host
