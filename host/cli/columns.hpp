// Lays out help and listings.
#pragma once

#include "support/scalar.hpp"

namespace benchdock::host {

/// Wraps text at spaces. Lines after the first are indented by `indent`; the caller is assumed to
/// have already written that many columns of the first line.
std::string wrapped(std::string_view text, std::size_t indent = 0);

/// Returns an indented list with each row's name on the left and its wrapped text on the right.
std::string two_columns(Named<std::string> const& rows);

}  // namespace benchdock::host
