// Gives a file that has just been linked its fingerprints and its layouts.
#pragma once

#include <functional>
#include <string>
#include <vector>
#include "support/files.hpp"

namespace benchdock::host {

/// Is set while `benchdock link` runs. A compiler's wrapper may run `link` too, and only the
/// outermost adds layouts.
inline constexpr char const* linking_variable = "BENCHDOCK_LINKING";

/// A failure to link layouts is no error, as the file itself can still be used.
struct LayoutOutcome {
  std::string warning;  // empty if all is well
  bool are_lost = false;
};

/// `words` is a compiler's command that has succeeded. If it linked a program, a plugin or a shared
/// library, and `is_wanted` accepts that file, the file gets a bundle with `count` layouts.
/// Within one of benchdock's own builds, those are linked only when they are needed.
LayoutOutcome add_layouts(std::vector<std::string> const& words, std::size_t count,
                          std::function<bool(Path const&)> const& is_wanted);

}  // namespace benchdock::host
