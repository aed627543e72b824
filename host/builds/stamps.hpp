// Tells whether files have changed: by stamps, which need no reading, or by digests.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "support/files.hpp"

namespace benchdock::host {

/// Maps paths to their stamps.
using Stamps = std::map<std::string, std::string>;

/// Returns a text that differs once the file has been written, replaced, created or removed. A
/// symbolic link's stamp covers both the link and its target. A folder's stamp covers the names in
/// it only if the path ends in "/".
std::string stamp_of(std::string const& path);

/// Returns whether each path still has its stamp.
bool are_current(Stamps const& stamps);

/// Stamps all that lies under `folder`, by its path from there, and follows no symbolic link. It
/// leaves out the files and folders at the top whose names are in `left_out`.
Stamps stamps_under(Path const& folder, std::set<std::string> const& left_out);

/// Returns nothing if the file cannot be read.
std::optional<std::string> digest_of_file(Path const& file);

/// Returns the digest of each of those files, and of each file under those folders.
Stamps digests_of(Stamps const& paths);

/// The file is written whole or not at all. Both throw if they fail.
void write_stamps(Path const& file, Stamps const& stamps);
Stamps read_stamps(Path const& file);

}  // namespace benchdock::host
