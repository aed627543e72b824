// Escapes text from users and plugins, so that it cannot control a terminal or a shell.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace benchdock::host {

/// Returns the length in bytes of the first character, or 0 if that character is not valid UTF-8.
std::size_t character_length(std::string_view text);

/// Like character_length, but also returns 0 for a control code, a Unicode mark that reorders text,
/// or a character that XML forbids.
std::size_t printable_length(std::string_view text);

/// Returns valid UTF-8 on one line, in which every unprintable byte has become \xNN.
std::string printable(std::string_view text);

/// Like printable, but keeps line feeds and tabs.
std::string printable_lines(std::string_view text);

/// Prepares text for an error message: makes it printable, shortens it if it is long, and puts it
/// in double quotes.
std::string in_quotes(std::string_view text);

/// Quotes the text, if necessary, so that a POSIX shell reads it as one word.
std::string shell_word(std::string_view text);

/// Quotes each of the words so, and joins them with spaces.
std::string shell_words(std::vector<std::string> const& words);

/// Returns how many columns the text takes on a terminal: two for a wide character, and none for an
/// accent that combines.
std::size_t text_width(std::string_view text);

}  // namespace benchdock::host
