// Lays out help and listings.
#pragma once

#include "support/scalar.hpp"

namespace benchdock::host {

/// Folds text at spaces. Lines after the first are indented, and the first is taken to be.
std::string wrapped(std::string_view text, std::size_t indent = 0);

/// Each name, indented, with its text beside it.
std::string two_columns(Named<std::string> const& rows);

}  // namespace benchdock::host
