// A bundle holds the layouts and the fingerprints of one linked file, and those of the project's
// libraries that it uses.
//
// A plugin or a program carries its bundle in a section that is never loaded, so that the layouts
// survive a copy, an install and a strip. A shared library is left as it was linked, since people
// ship it; its bundle lies beside it, as FILE.layouts.
#pragma once

#include <algorithm>
#include <vector>

#include "builds/fingerprints/fingerprints.hpp"

namespace benchdock::host {

/// The layouts of one file. Each is compressed against the first, from which it differs little.
struct FileLayouts {
  std::string name;  // a library's soname, or else the file's name
  std::string build_id;
  std::vector<std::string> layouts;
  std::string as_linked;     // compressed likewise; only libraries have it
  std::string fingerprints;  // compressed by itself; may be empty
  /// A link within one of benchdock's builds leaves its layouts until they are needed.
  std::string deferred_link;  // the name under which it is kept, or empty
  std::size_t deferred_count = 0;
  bool is_library = false;

  std::size_t count() const { return std::max({layouts.size(), deferred_count, std::size_t{1}}); }
};

using Bundle = std::vector<FileLayouts>;

/// Compresses the files. `as_linked` may be empty. Throws InputError.
FileLayouts pack_layouts(std::vector<Path> const& layouts, Path const& as_linked);

/// Returns the bytes of `packed`, which is one of the file's `layouts` or its `as_linked`. Throws
/// InputError if they are damaged.
std::string unpack_layout(FileLayouts const& file, std::string const& packed);

/// These throw if what they are given is damaged.
std::string pack_fingerprints(Fingerprints const& prints);
Fingerprints unpack_fingerprints(FileLayouts const& file);
std::string encode_bundle(Bundle const& bundle);
Bundle decode_bundle(std::string_view bytes);

/// Returns the bundle in or beside the file. It is empty if there is none, or if it belongs to
/// another build of the file. Throws InputError if it is damaged.
Bundle read_bundle(Path const& file);

/// Each throws InputError.
void embed_bundle(Path const& file, Bundle const& bundle);
void write_bundle_beside(Path const& file, Bundle const& bundle);

}  // namespace benchdock::host
