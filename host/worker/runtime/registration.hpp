// Checks and copies what a plugin registers. A bad definition throws Error, with a message that
// says how to mend it.
#pragma once

#include <fmt/format.h>

#include <cstring>

#include "worker/runtime/failure.hpp"
#include "worker/runtime/registry.hpp"

namespace benchdock::host {

/// Copies an ABI struct that starts with its own size. Members that an older plugin lacks are zero,
/// and members that a newer plugin adds are ignored.
template <class T>
T read_definition(T const* given, char const* type) {
  if (given == nullptr || given->size < 2 * sizeof(std::size_t)) {
    raise_error(fmt::format("a {0} is null, or its `size` is not sizeof({0})", type));
  }
  T copy{};
  std::memcpy(&copy, given, std::min(given->size, sizeof copy));
  return copy;
}

/// Each checks and returns a name. The rule for a case is looser, so that it can be named after a
/// file or a C++ template.
std::string plain_name(char const* name, char const* role);
std::string checked_case_name(char const* given);

void register_case(bd_plugin& plugin, bd_case const* definition);
void register_op(bd_plugin& plugin, bd_op const* definition);
void register_impl(bd_plugin& plugin, bd_impl const* definition);
void set_plugin_option(bd_plugin& plugin, std::string_view name, bd_value const& value);

/// Checks that each op has its reference and default implementations, which can be known only after
/// the plugin's entry point has returned.
void finish_registration(bd_plugin const& plugin);

/// Returns an op's name as plugin.op. A name with no dot is that of an op of `own_plugin`, if that
/// is not empty.
std::string in_full(std::string const& op, std::string const& own_plugin);

}  // namespace benchdock::host
