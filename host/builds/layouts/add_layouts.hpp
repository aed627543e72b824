// Gives a file that has just been linked its layouts.
#pragma once

#include <functional>
#include <string>
#include <vector>
#include "support/files.hpp"

namespace benchdock::host {

/// `words` is a compiler's command that has succeeded. If it linked a program, a plugin or a shared
/// library, and `is_wanted` accepts that file, it is repeated for `count` layouts, which are stored
/// in a bundle. Returns warnings. A failure is only a warning too, as the file itself can still be
/// used.
std::vector<std::string> add_layouts(std::vector<std::string> const& words, std::size_t count,
                                     std::function<bool(Path const&)> const& is_wanted);

}  // namespace benchdock::host
