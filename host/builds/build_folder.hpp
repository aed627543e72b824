// Names the parts of the folder that one build has to itself.
#pragma once

#include <optional>

#include "support/files.hpp"

namespace benchdock::host {

/// A folder is named by a key of 16 characters and this ending, so all have paths of one length.
/// The ending keeps the key away from the last bytes of any path into the folder: a compiler may
/// copy those bytes separately, in a piece too short for relocate_object to recognise.
inline constexpr std::string_view build_folder_ending = ".benchdock";

/// The key of the stand-in. No four characters of it in a row are likely to occur in an object, and
/// a real key, which is hexadecimal, has none of them.
inline constexpr std::string_view stand_in_key = "zqXjKvWyQxJkVwZY";

struct BuildFolder {
  Path path;

  Path source() const { return path / "source"; }  // stands for the top of the repository
  Path build() const { return path / "build"; }
  Path log() const { return path / "build.log"; }

  /// Holds what the build's links need for their layouts, and the layouts once they are linked.
  Path links() const { return path / "links"; }

  /// A prefix that has the compilers' wrappers in `bin`, and the SDK.
  Path tools() const { return path / "tools"; }

  /// A symbolic link to whichever folder is being built. Compilers are given paths through it, so
  /// that the compiler cache sees the same commands for every revision.
  Path stand_in() const { return path.parent_path() / stand_in_key += build_folder_ending; }

  std::string key() const { return path.stem(); }

  /// Returns the folder of the build that has made the file, if there is one.
  static std::optional<BuildFolder> around(Path file) {
    for (; file.has_relative_path(); file = file.parent_path()) {
      if (file.extension() == build_folder_ending && exists(BuildFolder{file}.links()))
        return BuildFolder{file};
    }
    return std::nullopt;
  }
};

}  // namespace benchdock::host
