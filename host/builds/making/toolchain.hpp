// The compilers and flags that one side is built with.
#pragma once

#include <set>
#include "model/recipe.hpp"
#include "support/digest.hpp"

namespace benchdock::host {

enum class Language { c, cpp };

class Toolchain {
 public:
  /// The default compilers are those of CC and CXX, or else cc and c++. Naming one of a pair, such
  /// as clang++, also chooses the other. Throws InputError if the named one is missing.
  explicit Toolchain(CompilerChoice const& choice);

  /// Returns the words that start the compiler, such as {"/usr/bin/ccache", "g++"}.
  std::vector<std::string> const& compiler(Language language) const {
    return language == Language::c ? c_ : cpp_;
  }

  /// Returns the side's own flags, which must come last in a command so that they win.
  std::vector<std::string> flags(Language language) const;

  /// Returns a digest of all that affects a build besides its sources: the compilers' versions, the
  /// flags, the usual variables, and this installation of benchdock.
  Digest identity() const;

  /// Writes scripts that stand in for the compilers, under all their usual names, and returns the
  /// variables with which a build finds them and the SDK. The scripts add the side's flags, and
  /// give code layouts to each shared object, to each executable that has benchmarks, and to those
  /// whose file names are in `executables`.
  Environment write_wrappers(Path const& folder, std::size_t layouts,
                             std::set<std::string> const& executables) const;

  /// Throws InputError if the side has a compiler or flags of its own, and no build has used the
  /// scripts in `folder`.
  void require_wrappers_used(Path const& folder) const;

 private:
  std::string wrapper_script(Language language, std::vector<std::string> const& compiler,
                             Path const& folder, std::size_t layouts,
                             std::set<std::string> const& executables) const;

  CompilerChoice choice_;
  std::vector<std::string> c_;
  std::vector<std::string> cpp_;
};

}  // namespace benchdock::host
