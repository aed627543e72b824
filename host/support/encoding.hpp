// Text as editors save it.
#pragma once

#include <string>
#include <string_view>

namespace benchdock::host {

/// UTF-8 with no byte-order mark, line feeds alone, and no white space at the end. UTF-16 is
/// recognised with or without its mark.
std::string normalise_text(std::string_view bytes);

}  // namespace benchdock::host
