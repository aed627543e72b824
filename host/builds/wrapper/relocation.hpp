// Turns an object that was compiled through the stand-in into the one for a build's own folder.
#pragma once

#include "builds/build_folder.hpp"

namespace benchdock::host {

/// Each replaces the name of one folder with that of the other, wherever it occurs in the text.
std::string through_stand_in(std::string text, BuildFolder const& folder);
std::string through_own_folder(std::string text, BuildFolder const& folder);

/// Replaces the stand-in in the object's strings, such as those of __FILE__. Returns false if the
/// object is no ELF file, or has the stand-in in pieces, as when the compiler has copied
/// a path into instructions. It must then be compiled again in its own folder.
bool relocate_object(Path const& object, BuildFolder const& folder);

}  // namespace benchdock::host
