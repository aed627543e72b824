// Puts the values of parameters into the words of a command or a program.
#pragma once

#include <optional>

#include "support/scalar.hpp"

namespace benchdock::host {

/// Returns the index of the parameter whose {NAME} the text starts with.
std::optional<std::size_t> placeholder_at(std::string_view text, Params const& params);

/// Returns whether the text has {NAME}.
bool mentions(std::string_view text, std::string const& name);

/// Replaces each {NAME} that names a parameter, and leaves other braces as they are.
std::string fill_in(std::string_view text, Params const& params);

}  // namespace benchdock::host
