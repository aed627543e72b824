// Tells what a command of gcc or clang does, from its arguments.
#pragma once

#include "builds/command_words.hpp"

namespace benchdock::host {

/// `compile` writes objects or precompiled headers. `other` is all that asks a question, only
/// preprocesses, or uses the standard streams.
enum class Stage { other, compile, link };

struct CompilerCommand {
  Stage stage = Stage::other;
  bool has_inputs = false;
  bool has_code = false;  // an input is in C or C++, and not in assembly language, say
  bool has_cpp = false;   // an input is in C++, by its name or by -x
  bool names_c = false;   // -x says that an input is in C, which even g++ then respects
  bool uses_lto = false;
  /// It makes one object, which depends only on the compiler, the arguments and the preprocessed
  /// source.
  bool is_cacheable = false;
  Path output;  // may be empty if -o is not given, unless the command is cacheable
};

/// `arguments` lacks the compiler's name. Relative paths start from the current folder.
CompilerCommand read_compiler_command(Words const& arguments);

/// Returns whether the file is named like gcc or clang, as x86_64-linux-gnu-g++-12 is. A compiler
/// for another kind of machine does not count, since none of its code is measured.
bool is_compiler_name(Path const& file);

}  // namespace benchdock::host
