// A configuration is one combination of the values that a manifest lists under a source's
// `defines`.
#pragma once

#include "support/scalar.hpp"

namespace benchdock::host {

/// Each value is as the compiler gets it.
using Defines = Named<std::string>;

/// Comes between the name of an implementation and each define of its configuration.
inline constexpr char configuration_separator = '+';

/// Returns what a configuration adds to the name of an implementation, such as "+MR=4+NR=2".
std::string name_suffix(Defines const& configuration);

/// Returns the text as a number if that is how the number is written.
Scalar typed_define(std::string const& text);
Params typed_defines(Defines const& defines);

}  // namespace benchdock::host
