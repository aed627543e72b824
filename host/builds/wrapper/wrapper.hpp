// Stands between a build and its compilers. It adds a side's flags and what benchdock needs, takes
// objects from the compiler cache, and gives links their layouts.
#pragma once

#include "builds/command_words.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

/// Is set for a compiler that a wrapper has started.
inline constexpr char const* wrapped_variable = "BENCHDOCK_WRAPPED";

struct WrappedCompiler {
  Words words;  // such as {"/usr/bin/g++", "-m64"}
  bool is_for_cpp = false;

  friend void fields(WrappedCompiler& value, auto&& field) {
    field("words", value.words);
    field("is_for_cpp", value.is_for_cpp);
  }
};

/// What the wrappers of one build are told.
struct WrapperSettings {
  Path folder;                       // the build's own
  Path repository;                   // debug information names the sources there; may be empty
  Named<WrappedCompiler> compilers;  // by the names that a build calls them by
  bool replaces_compilers = false;   // the side has a `compiler`
  Words flags;                       // the side's
  std::size_t layouts = 1;
  Words executables;  // the file names of those that get layouts although they have no benchmarks
  Path ccache;        // empty if there is none
  Named<std::string> ccache_variables;

  friend void fields(WrapperSettings& value, auto&& field) {
    field("folder", value.folder);
    field("repository", value.repository);
    field("compilers", value.compilers);
    field("replaces_compilers", value.replaces_compilers);
    field("flags", value.flags);
    field("layouts", value.layouts);
    field("executables", value.executables);
    field("ccache", value.ccache);
    field("ccache_variables", value.ccache_variables);
  }
};

/// Runs the command, whose first word is the name or the path of a compiler, and returns its exit
/// code. It may replace the calling process.
int run_wrapped(WrapperSettings const& settings, Words const& command);

/// Returns whether run_wrapped has been used in the build's folder.
bool was_wrapper_used(Path const& folder);

/// Returns the flags that suit the language: -std=c++20 is left out for C, and -std=c11 for C++.
Words flags_for_language(Words flags, bool is_cpp);

}  // namespace benchdock::host
