// Does once the part of a link that makes machine code, so that fingerprints and layouts have
// objects to work on.
#pragma once

#include "builds/layouts/link_command.hpp"

namespace benchdock::host {

/// Returns the command with its sources compiled, and with the result of link-time optimisation in
/// place of intermediate code. The new files lie in `folder`. Intermediate code stays if the linker
/// does not keep that result. Throws InputError.
LinkCommand with_native_objects(LinkCommand command, Path const& folder);

}  // namespace benchdock::host
