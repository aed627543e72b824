// The two paths have the same length, so no offset, size or instruction has to change.
#include "builds/wrapper/relocation.hpp"

#include <elf.h>

#include <boost/algorithm/string/replace.hpp>

namespace benchdock::host {
namespace {

/// A compiler copies a long string in pieces of at least this many characters, but for its end.
constexpr std::size_t shortest_piece = 4;

/// Looks for each piece that has any of the key, in characters of 8, 16 and 32 bits. Pieces may
/// overlap, so one may be left although another has had the whole key.
bool has_piece_of_key(std::string_view bytes, std::string const& stand_in) {
  constexpr auto margin = shortest_piece - 1;
  auto const text =
      stand_in.substr(stand_in.rfind(stand_in_key) - margin, stand_in_key.size() + 2 * margin);
  for (std::size_t const width : {1, 2, 4}) {
    std::string wide;
    for (char const letter : text) wide.append(1, letter).append(width - 1, '\0');
    for (std::size_t at = 0; at + shortest_piece * width <= wide.size(); at += width) {
      if (bytes.find(wide.data() + at, 0, shortest_piece * width) != std::string_view::npos)
        return true;
    }
  }
  return false;
}

}  // namespace

std::string through_stand_in(std::string text, BuildFolder const& folder) {
  boost::replace_all(text, folder.key(), stand_in_key);
  return text;
}

std::string through_own_folder(std::string text, BuildFolder const& folder) {
  boost::replace_all(text, stand_in_key, folder.key());
  return text;
}

bool relocate_object(Path const& object, BuildFolder const& folder) {
  if (read_start(object, SELFMAG) != ELFMAG) return false;
  auto const bytes = through_own_folder(read_file(object), folder);
  if (has_piece_of_key(bytes, folder.stand_in())) return false;
  write_file(object, bytes);
  return true;
}

}  // namespace benchdock::host
