// Searches a folder that the user has named, to any depth.
#pragma once

#include "sides/side.hpp"

namespace benchdock::host {

/// Returns the files under `top` whose paths pass the test, the shallowest first. It leaves out
/// what belongs to one of the `others`. Throws InputError if a subfolder cannot be read, since it
/// might hold a plugin.
std::vector<Path> files_under(Path const& top, bool (*is_wanted)(Path const&),
                              std::vector<Side> const& others = {});

/// Returns all that is no folder under `top`, apart from what git and interpreters have installed.
/// It follows no link, and passes over what cannot be read.
std::vector<Path> files_within(Path const& top);

}  // namespace benchdock::host
