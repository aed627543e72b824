// Takes static libraries apart, and makes new ones.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

/// A thin archive only refers to its members.
inline bool is_thin_archive(Path const& file) { return read_start(file, 7) == "!<thin>"; }

/// Returns the archive's members as files, in order. Those that are not files already are written
/// under `folder`, by their own names. Throws InputError.
std::vector<Path> unpack_archive(Path const& archive, Path const& folder);

/// Writes a thin archive. `has_lto` says that some hold
/// intermediate code. Throws InputError.
void write_thin_archive(Path const& archive, std::vector<Path> const& members, bool has_lto);

}  // namespace benchdock::host
