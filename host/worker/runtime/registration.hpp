// Checks and copies what a plugin registers. Each function throws Error, saying how to mend it.
#pragma once

#include "worker/runtime/registry.hpp"

namespace benchdock::host {

void register_case(bd_plugin& plugin, bd_case const* definition);
void register_op(bd_plugin& plugin, bd_op const* definition);
void register_impl(bd_plugin& plugin, bd_impl const* definition);
void set_plugin_option(bd_plugin& plugin, std::string_view name, bd_value const& value);

/// What can be checked only once the entry point has returned.
void finish_registration(bd_plugin const& plugin);

}  // namespace benchdock::host
