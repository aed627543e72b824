// Finds all that goes into a link besides the project's own objects.
#pragma once

#include <optional>
#include <set>

#include "builds/layouts/link_command.hpp"

namespace benchdock::host {

struct LinkSetting {
  /// Covers the compiler, the options, the files that those name, and the system's static
  /// libraries.
  std::uint64_t digest = 0;
  std::set<std::string> foreign_names;  // the symbols that those libraries can take from others
};

/// Returns nothing if the link may have inputs that its words do not show. Throws InputError.
std::optional<LinkSetting> read_link_setting(LinkCommand const& command);

}  // namespace benchdock::host
