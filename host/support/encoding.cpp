// Converts UTF-16 and line endings.
#include "support/encoding.hpp"

namespace benchdock::host {
namespace {

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) return text.push_back(static_cast<char>(code));
  unsigned const further = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text.push_back(static_cast<char>(0xFF80U >> further | code >> 6 * further));
  for (auto i = further; i-- > 0;)
    text.push_back(static_cast<char>(0x80U | (code >> 6 * i & 0x3FU)));
}

/// A lone surrogate or byte comes out as invalid UTF-8, which is then reported with its place.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  auto const unit = [&](std::size_t at) -> char32_t {
    return static_cast<unsigned char>(bytes[at + !big_endian]) * 256U +
           static_cast<unsigned char>(bytes[at + big_endian]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    auto code = unit(at);
    if (code >> 10U == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10U == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U | (unit(at) & 0x3FFU));
    }
    append_utf8(text, code);
  }
  return bytes.size() % 2 == 0 ? text : text + '\xFF';
}

}  // namespace

std::string normalise_text(std::string_view bytes) {
  std::string converted;
  if (bytes.starts_with("\xFE\xFF") || (bytes.size() >= 2 && bytes[0] == 0)) {
    bytes = converted = from_utf16(bytes, true);
  } else if (bytes.starts_with("\xFF\xFE") || (bytes.size() >= 2 && bytes[1] == 0)) {
    bytes = converted = from_utf16(bytes, false);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);

  std::string text;
  text.reserve(bytes.size());
  char previous = 0;
  for (char const c : bytes) {
    if (c != '\n' || previous != '\r') text += c == '\r' ? '\n' : c;
    previous = c;
  }
  text.erase(text.find_last_not_of(" \t\n") + 1);
  return text;
}

}  // namespace benchdock::host
