// Lets a link, deep within a build, tell benchdock that its file got no layouts.
#pragma once

#include "builds/build_folder.hpp"
#include "support/process.hpp"

namespace benchdock::host {

/// Returns the variables through which the build's links report to `folder`.
Environment expect_layouts(BuildFolder const& folder);

/// Does nothing outside a build that expects layouts.
void report_lost_layouts(std::string const& cause);

/// Returns the cause that was reported last, if there is one.
std::optional<std::string> lost_layouts(BuildFolder const& folder);

}  // namespace benchdock::host
