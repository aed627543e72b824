// A bundle holds the layouts of one linked file, and those of the project's libraries that it uses.
//
// A plugin or a program carries its bundle in a section that is never loaded, so that the layouts
// survive a copy, an install and a strip. A shared library is left as it was linked, since people
// ship it; its bundle lies beside it, as FILE.layouts.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

/// The layouts of one file. Each is compressed against the first, from which it differs little.
struct FileLayouts {
  std::string name;  // a library's soname, or else the file's name
  std::string build_id;
  std::vector<std::string> layouts;
  std::string as_linked;  // compressed likewise; only libraries have it
};

using Bundle = std::vector<FileLayouts>;

/// Compresses the files. `as_linked` may be empty. Throws InputError.
FileLayouts pack_layouts(std::vector<Path> const& layouts, Path const& as_linked);

/// Returns the bytes of `packed`, which is one of the file's `layouts` or its `as_linked`. Throws
/// InputError if they are damaged.
std::string unpack_layout(FileLayouts const& file, std::string const& packed);

/// Returns the bundle in or beside the file. It is empty if there is none, or if it belongs to
/// another build of the file. Throws InputError if it is damaged.
Bundle read_bundle(Path const& file);

/// Each throws InputError.
void embed_bundle(Path const& file, Bundle const& bundle);
void write_bundle_beside(Path const& file, Bundle const& bundle);

}  // namespace benchdock::host
