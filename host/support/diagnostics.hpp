// Places in a manifest or on the command line, and the errors found at them.
#pragma once

#include <memory>
#include <set>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"

namespace benchdock::host {

/// A manifest's text, or a flag, which has a name alone.
struct Source {
  std::string name;
  std::string text;
  Path folder;  // where its relative paths start
};

struct SourceLocation {
  std::shared_ptr<Source const> source;
  std::uint32_t offset = 0;  // in bytes
  std::uint32_t line = 0;    // from 0
  std::uint32_t length = 1;
};

/// Thrown where reading one item cannot go on.
struct Diagnostic : std::exception {
  Diagnostic(SourceLocation at, std::string text)
      : location(std::move(at)), message(std::move(text)) {}
  char const* what() const noexcept override { return message.c_str(); }

  SourceLocation location;
  std::string message;
};

/// "file:line:column: message", then the line with the place underlined.
std::string describe(Diagnostic const& diagnostic);

/// Collects problems, so that all are shown at once.
class Diagnostics {
 public:
  /// One problem is kept for each place.
  void add(Diagnostic diagnostic);
  void add(SourceLocation const& location, std::string message) {
    add({location, std::move(message)});
  }

  /// Runs `step`, and keeps the problem that it throws. True if there was none.
  template <class Step>
  bool attempt(Step&& step) {
    try {
      step();
      return true;
    } catch (Diagnostic const& diagnostic) {
      add(diagnostic);
      return false;
    }
  }

  /// Adds the problems that each of `all` has at the same place.
  void add_common(std::vector<Diagnostics> const& all);

  bool empty() const { return diagnostics_.empty(); }

  /// Throws InputError if there are any.
  void raise_if_any() const;

 private:
  std::vector<Diagnostic> diagnostics_;
  std::set<std::pair<Source const*, std::uint32_t>> locations_;
};

}  // namespace benchdock::host
