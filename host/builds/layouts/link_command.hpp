// Takes apart the command with which a compiler driver, such as g++ or clang++, links a file.
#pragma once

#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

struct LinkWord {
  /// A `check` is an option that only looks for mistakes, and leaves the output as it is.
  enum class Role { other, check, source, object, archive, shared_library };

  std::string text;
  Role role = Role::other;
  Path file;                      // the input that the word names, by its path or with -l
  std::string language = "none";  // of a source, as -x gave it

  bool has_objects() const { return role == Role::object || role == Role::archive; }
};

struct LinkCommand {
  /// The words to link again with. They lack -o, -x, and the options that write further files or
  /// that strip the symbol table.
  std::vector<LinkWord> words;
  Path output = "a.out";
  bool links = true;  // false for a command that only compiles, or that makes another object
  bool drops_symbols = false;

  std::vector<std::string> texts() const;
};

/// Returns whether the file is one of the libraries that are installed for all projects.
bool is_of_system(Path const& file);

/// Response files (@FILE) are expanded. A static library of the system is not an `archive`.
LinkCommand read_link_command(std::vector<std::string> const& words);

}  // namespace benchdock::host
