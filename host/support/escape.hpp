// Keeps text from users and plugins from acting as anything but text.
#pragma once

#include <string>
#include <string_view>

namespace benchdock::host {

/// The bytes of the character that `text` starts with, or 0 if that is not valid UTF-8.
std::size_t character_length(std::string_view text);

/// The same, but also 0 for a control code, a mark that reorders text, or what XML forbids.
std::size_t printable_length(std::string_view text);

/// Valid UTF-8 on one line: every byte that is not printable becomes \xNN.
std::string printable(std::string_view text);

/// The same, but line feeds and tabs stay.
std::string printable_lines(std::string_view text);

/// Printable, in double quotes, and cut short if it is long. For error messages.
std::string in_quotes(std::string_view text);

/// One word for a POSIX shell.
std::string shell_word(std::string_view text);

/// The characters in valid UTF-8, which is near enough to its width on a terminal.
std::size_t text_width(std::string_view text);

}  // namespace benchdock::host
