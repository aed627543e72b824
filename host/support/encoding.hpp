// Normalises the encodings and line endings in which editors save text.
#pragma once

#include <string>
#include <string_view>

namespace benchdock::host {

/// Returns a file's text as UTF-8, with no byte-order mark. The file may be in UTF-16.
std::string decode_text(std::string bytes);

/// Decodes the text likewise. It then has only line feeds as line endings, and no white space at
/// the end.
std::string normalise_text(std::string_view bytes);

}  // namespace benchdock::host
