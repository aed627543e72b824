// Tells a plugin's author what is wrong with the plugin.
#pragma once

#include "engine/observer.hpp"
#include "model/selection_request.hpp"

namespace benchdock::host {

struct Findings {
  std::vector<std::string> errors;  // the plugin is valid if there are none
  std::vector<std::string> warnings;
  std::string summary;  // what the plugin holds, if it could be loaded
};

/// Loads the plugin, runs the first instance of each of its cases, and returns the faults found.
/// Throws InputError only if the file does not exist, or the request itself is wrong.
Findings validate_plugin(std::string const& file, SelectionRequest const& request,
                         Observer& observer);

}  // namespace benchdock::host
