// The HTML report's page, as it is built into the program.
#pragma once

#include <string_view>

namespace benchdock::host {

/// page.html with its style, its scripts and Chart.js in it.
std::string_view page_template();

}  // namespace benchdock::host
