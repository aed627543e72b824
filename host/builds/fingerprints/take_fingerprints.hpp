// Takes the fingerprints of a file that has just been linked.
#pragma once

#include <optional>

#include "builds/fingerprints/fingerprints.hpp"
#include "builds/layouts/link_command.hpp"

namespace benchdock::host {

/// `native` is what with_native_objects has made of `command`. Returns nothing if not all of the
/// output can be accounted for. Throws InputError.
std::optional<Fingerprints> take_fingerprints(LinkCommand const& command,
                                              LinkCommand const& native);

}  // namespace benchdock::host
