// The two paths have the same length, so no offset, size or instruction has to change.
#include "builds/wrapper/relocation.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "support/elf.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

/// A compiler copies a long string in pieces of at least this many characters, but for its end.
constexpr std::size_t shortest_piece = 4;

/// Looks for each piece of the key, in characters of 8, 16 and 32 bits.
bool has_trace_of_stand_in(std::string_view bytes) {
  for (std::size_t const width : {1, 2, 4}) {
    std::string key;
    for (char const letter : stand_in_key) key.append(1, letter).append(width - 1, '\0');
    for (std::size_t at = 0; at + shortest_piece * width <= key.size(); at += width) {
      if (bytes.find(key.data() + at, 0, shortest_piece * width) != std::string_view::npos)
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
  try {
    auto const sections = ElfFile(object).section_headers();
    auto bytes = read_file(object);
    if (!has_trace_of_stand_in(bytes)) return true;
    for (auto const& section : sections) {
      // Other data may be the overlapping pieces of a copy, of which only one would be replaced.
      if ((section.sh_flags & SHF_STRINGS) == 0 && (section.sh_flags & SHF_ALLOC) != 0) continue;
      bytes.replace(section.sh_offset, section.sh_size,
                    through_own_folder(bytes.substr(section.sh_offset, section.sh_size), folder));
    }
    if (has_trace_of_stand_in(bytes)) return false;
    write_file(object, bytes);
    return true;
  } catch (InputError const&) {
    return false;
  }
}

}  // namespace benchdock::host
