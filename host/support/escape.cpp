// Escapes text for terminals, error messages and shells.
#include "support/escape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <clocale>
#include <cwchar>

namespace benchdock::host {
namespace {

struct Character {
  char32_t code = 0;
  std::size_t length = 0;  // in bytes; 0 if the text does not start with valid UTF-8
};

Character first_character(std::string_view text) {
  namespace utf = boost::locale::utf;
  auto const* end = text.data();
  auto const code = utf::utf_traits<char>::decode(end, text.data() + text.size());
  if (code == utf::illegal || code == utf::incomplete) return {};
  return {code, static_cast<std::size_t>(end - text.data())};
}

std::string escape_except(std::string_view text, std::string_view kept) {
  std::string escaped;
  while (!text.empty()) {
    auto const length = kept.find(text[0]) != std::string_view::npos ? 1 : printable_length(text);
    if (length > 0) {
      escaped += text.substr(0, length);
    } else {
      escaped += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return escaped;
}

}  // namespace

std::size_t character_length(std::string_view text) { return first_character(text).length; }

std::size_t printable_length(std::string_view text) {
  auto const [code, length] = first_character(text);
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

std::string shell_words(std::vector<std::string> const& words) {
  std::string line;
  for (auto const& word : words) line += (line.empty() ? "" : " ") + shell_word(word);
  return line;
}

std::size_t text_width(std::string_view text) {
  static auto* const unicode = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const usual = ::uselocale(unicode);
  std::size_t width = 0;
  while (!text.empty()) {
    auto const [code, length] = first_character(text);
    width += length > 0 ? std::abs(::wcwidth(static_cast<wchar_t>(code))) : 1;
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  ::uselocale(usual);
  return width;
}

}  // namespace benchdock::host
