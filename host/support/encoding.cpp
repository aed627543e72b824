// Every text file that a user gives to benchdock is decoded here, by iconv.
#include "support/encoding.hpp"

#include <iconv.h>

#include "support/error.hpp"
#include "support/files.hpp"

namespace benchdock::host {
namespace {

/// Converts UTF-16 to UTF-8. At the first invalid code unit it stops and appends a byte that is not
/// valid UTF-8, so that the caller's UTF-8 check reports the right location.
std::string from_utf16(std::string_view bytes, char const* encoding) {
  auto* const converter = ::iconv_open("UTF-8", encoding);
  if (converter == reinterpret_cast<iconv_t>(-1))
    throw InputError(with_errno("cannot read UTF-16"));
  std::string text(2 * bytes.size(), '\0');
  auto* from = const_cast<char*>(bytes.data());
  auto* to = text.data();
  auto unread = bytes.size();
  auto room = text.size();
  ::iconv(converter, &from, &unread, &to, &room);
  ::iconv_close(converter);
  text.resize(text.size() - room);
  return unread == 0 ? text : text + '\xFF';
}

}  // namespace

std::string decode_text(std::string bytes) {
  // YAML 1.2, section 5.2: the first two bytes tell the encoding.
  if (bytes.starts_with("\xFE\xFF") || (bytes.size() >= 2 && bytes[0] == 0)) {
    bytes = from_utf16(bytes, "UTF-16BE");
  } else if (bytes.starts_with("\xFF\xFE") || (bytes.size() >= 2 && bytes[1] == 0)) {
    bytes = from_utf16(bytes, "UTF-16LE");
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  return bytes;
}

std::string normalise_text(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  char previous = 0;
  for (char const c : decode_text(std::string(bytes))) {
    if (c != '\n' || previous != '\r') text += c == '\r' ? '\n' : c;
    previous = c;
  }
  text.erase(text.find_last_not_of(" \t\n") + 1);
  return text;
}

}  // namespace benchdock::host
