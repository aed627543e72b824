// Escapes for terminals, messages and shells.
#include "support/escape.hpp"

#include <algorithm>
#include <bit>

namespace benchdock::host {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

char32_t code_point(std::string_view character) {
  auto const first = static_cast<unsigned char>(character[0]);
  if (character.size() == 1) return first;
  char32_t code = first & (0x7FU >> character.size());
  for (char const byte : character.substr(1)) code = code << 6U | (byte & 0x3FU);
  return code;
}

std::string escape_except(std::string_view text, std::string_view kept) {
  std::string escaped;
  while (!text.empty()) {
    auto const length = kept.find(text[0]) != std::string_view::npos ? 1 : printable_length(text);
    if (length > 0) {
      escaped += text.substr(0, length);
    } else {
      constexpr std::string_view hex = "0123456789abcdef";
      auto const byte = static_cast<unsigned char>(text[0]);
      escaped += {'\\', 'x', hex[byte / 16], hex[byte % 16]};
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return escaped;
}

}  // namespace

std::size_t character_length(std::string_view text) {
  if (text.empty()) return 0;
  std::size_t const length = std::countl_one(static_cast<unsigned char>(text[0]));
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  if (!std::ranges::all_of(text.substr(1, length - 1), continues_character)) return 0;
  auto const code = code_point(text.substr(0, length));
  char32_t const min_code = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  bool const is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= min_code && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

std::size_t printable_length(std::string_view text) {
  auto const length = character_length(text);
  if (length == 0) return 0;
  auto const code = code_point(text.substr(0, length));
  bool const controls = code < 0x20 || (code >= 0x7F && code < 0xA0);
  bool const reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return controls || reorders || code == 0xFFFE || code == 0xFFFF ? 0 : length;
}

std::string printable(std::string_view text) { return escape_except(text, ""); }

std::string printable_lines(std::string_view text) { return escape_except(text, "\n\t"); }

std::string in_quotes(std::string_view text) {
  constexpr std::size_t max_length = 200;
  return "\"" + printable(text.substr(0, max_length)) + (text.size() > max_length ? "...\"" : "\"");
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view safe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
  if (!text.empty() && text.find_first_not_of(safe) == std::string_view::npos) {
    return std::string(text);
  }
  std::string word = "'";
  for (char const c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::size_t text_width(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues_character);
}

}  // namespace benchdock::host
