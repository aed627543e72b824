// Recognises plugins that were built with a sanitizer, and says what to do about them.
#pragma once

#include "model/results.hpp"
#include "support/files.hpp"

namespace benchdock::host {

/// Returns a warning if the plugin or one of its libraries is sanitized. There is none if benchdock
/// itself is sanitized, as nobody runs such a build for its times.
std::optional<std::string> sanitizer_warning(PluginRecord const& plugin);

/// Returns which runtime to preload, if `evidence` shows that a plugin could not be loaded for lack
/// of one. The evidence is the loader's message, or what the worker printed.
std::optional<std::string> sanitizer_advice(Path const& plugin, std::string const& evidence);

}  // namespace benchdock::host
