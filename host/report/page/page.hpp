// The HTML report's page, as it is built into the program.
#pragma once

#include <string_view>

namespace benchdock::host {

/// Returns page.html with its style sheet, its scripts and Chart.js inlined.
std::string_view page_template();

}  // namespace benchdock::host
