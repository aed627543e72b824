// Normalises the encodings and line endings in which editors save text.
#pragma once

#include <string>
#include <string_view>

namespace benchdock::host {

/// Returns the text as UTF-8, with no byte-order mark, only line feeds as line endings, and no
/// white space at the end. UTF-16 input is recognised with or without a byte-order mark.
std::string normalise_text(std::string_view bytes);

}  // namespace benchdock::host
