// The command runs unchanged first, so that the file itself is the one that it would have made.
#include "engine/link.hpp"

#include "builds/layouts/add_layouts.hpp"

namespace benchdock::host {

CommandOutput link_with_layouts(std::vector<std::string> const& command, std::size_t layouts,
                                Observer& observer) {
  auto done = capture_output(command);
  if (!done.succeeded) return done;
  for (auto const& warning : add_layouts(command, layouts)) observer.on_warning(warning);
  return done;
}

}  // namespace benchdock::host
