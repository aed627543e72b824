// Reads the object files of a link, and writes copies of them that are padded for a layout.
#pragma once

#include <set>

#include "support/files.hpp"

namespace benchdock::host {

enum class ObjectKind {
  other,         // no object file
  unpadded,      // an object that is linked as it is, such as one with nothing to place
  native,        // machine code or data
  intermediate,  // it becomes machine code only in the link
};

struct ObjectFile {
  Path path;
  ObjectKind kind = ObjectKind::other;
  std::set<std::string> functions;
  /// The functions that have a section to themselves, and ask for more than 16-byte alignment.
  std::set<std::string> aligned_functions;
};

ObjectFile inspect_object(Path const& path);

/// Copies a native object, with each section of code or data placed for the layout. The machine
/// code and the order of the sections stay as they are. Throws InputError.
void write_padded_object(Path const& from, Path const& to, std::size_t layout);

/// Writes an object that has only a few bytes of code. Once padded and linked first, it also shifts
/// the code that cannot be padded itself. Throws InputError.
void write_spacer_object(Path const& to);

}  // namespace benchdock::host
