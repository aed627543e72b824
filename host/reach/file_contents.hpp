// Compares files, and remembers what it has read.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "support/files.hpp"

namespace benchdock::host {

/// Returns whether an interpreter keeps the file only to spare itself from compiling a source.
bool is_compiled_script(std::string_view path);

bool have_same_names(Path const& folder, Path const& other);

/// Compares what a link says, and with `are_built` also a date that a build has given a file.
bool have_same_marks(Path const& one, Path const& other, bool are_built);

class FileContents {
 public:
  /// Two paths that lead nowhere are alike, and so are any two folders. The name of a build's own
  /// folder does not count.
  bool have_same_bytes(Path const& one, Path const& other);
  /// Of executables and libraries, this compares only what is in memory when they run.
  bool have_same_code(Path const& one, Path const& other);

  /// Returns the symbols that a linked file defines or uses, for other files to see. Throws
  /// InputError.
  std::set<std::string> const& dynamic_symbols(Path const& file);

 private:
  std::string const& digest(Path const& file, bool only_code);

  std::map<std::pair<std::string, bool>, std::string> digests_;  // by the file's path and stamp
  std::map<Path, std::set<std::string>> symbols_;
};

}  // namespace benchdock::host
