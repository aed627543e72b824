// Searches a folder that the user has named, to any depth.
#pragma once

#include "sides/side.hpp"

namespace benchdock::host {

/// Returns the files under `top` whose paths pass the test, the shallowest first. It leaves out
/// what belongs to one of the `others`. Throws InputError if a subfolder cannot be read, since it
/// might hold a plugin.
std::vector<Path> files_under(Path const& top, bool (*is_wanted)(Path const&),
                              std::vector<Side> const& others = {});

}  // namespace benchdock::host
