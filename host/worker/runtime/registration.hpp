// Checks and copies what a plugin registers. A bad definition throws Error, with a message that
// says how to mend it.
#pragma once

#include "worker/runtime/registry.hpp"

namespace benchdock::host {

void register_case(bd_plugin& plugin, bd_case const* definition);
void register_op(bd_plugin& plugin, bd_op const* definition);
void register_impl(bd_plugin& plugin, bd_impl const* definition);
void set_plugin_option(bd_plugin& plugin, std::string_view name, bd_value const& value);

/// Checks that each op has its reference and default implementations, which can be known only after
/// the plugin's entry point has returned.
void finish_registration(bd_plugin const& plugin);

}  // namespace benchdock::host
