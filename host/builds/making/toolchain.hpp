// The compilers and flags that one side is built with.
#pragma once

#include "builds/wrapper/wrapper.hpp"
#include "model/recipe.hpp"

namespace benchdock::host {

enum class Language { c, cpp };

class Toolchain {
 public:
  /// The default compilers are those of CC and CXX, or else cc and c++. Naming one of a pair, such
  /// as clang++, also chooses the other. Throws InputError if the named one is missing.
  explicit Toolchain(CompilerChoice const& choice);

  CompilerChoice const& choice() const { return choice_; }

  /// Returns the words that start the compiler, such as {"/usr/bin/g++", "-m64"}.
  Words const& compiler(Language language) const { return language == Language::c ? c_ : cpp_; }

  /// Returns the name of that compiler's wrapper.
  std::string wrapper_name(Language language) const;

  /// Returns the side's own flags, which must come last in a command so that they win.
  Words flags(Language language) const;

  /// Returns settings that have the flags, and a wrapper for each compiler on the PATH.
  WrapperSettings wrapper_settings() const;

 private:
  CompilerChoice choice_;
  Words c_;
  Words cpp_;
};

}  // namespace benchdock::host
