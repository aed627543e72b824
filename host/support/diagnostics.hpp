// Defines diagnostics, which are errors in a manifest or a flag, and their source locations.
#pragma once

#include <memory>
#include <set>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"

namespace benchdock::host {

/// The manifest or flag that a value came from. For a flag, only `name` is set.
struct Source {
  std::string name;
  std::string text;
  Path folder;  // the folder that relative paths in this source start from
};

struct SourceLocation {
  std::shared_ptr<Source const> source;
  std::uint32_t offset = 0;  // in bytes
  std::uint32_t line = 0;    // counts from 0
  std::uint32_t length = 1;
};

/// An error at a source location. A reader throws it to give up on one item, and
/// Diagnostics::attempt catches it so that the other items are still checked.
struct Diagnostic : std::exception {
  Diagnostic(SourceLocation at, std::string text)
      : location(std::move(at)), message(std::move(text)) {}
  char const* what() const noexcept override { return message.c_str(); }

  SourceLocation location;
  std::string message;
};

/// Returns "file:line:column", or the name of a flag.
std::string place_of(SourceLocation const& location);

/// Returns "file:line:column: message", followed by the source line with the location underlined.
std::string describe(Diagnostic const& diagnostic);

/// Collects diagnostics, so that the user sees all the mistakes at once.
class Diagnostics {
 public:
  /// Adds a diagnostic, unless there already is one at the same source location.
  void add(Diagnostic diagnostic);
  void add(SourceLocation const& location, std::string message) {
    add({location, std::move(message)});
  }

  /// Runs `step`, and collects the Diagnostic if it throws one. Returns true if it threw none.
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

  /// Adds the diagnostics whose source location appears in every one of the collections in `all`.
  void add_common(std::vector<Diagnostics> const& all);

  /// Records a doubt about a value that is still used. A repeated warning is dropped.
  void warn(SourceLocation const& location, std::string message);
  std::set<std::string> const& warnings() const { return warnings_; }

  /// Returns whether there are no errors.
  bool empty() const { return diagnostics_.empty(); }

  /// Throws a DiagnosticError that lists the collected diagnostics, if there are any.
  void raise_if_any() const;

 private:
  std::vector<Diagnostic> diagnostics_;
  std::set<std::pair<Source const*, std::uint32_t>> locations_;
  std::set<std::string> warnings_;
};

}  // namespace benchdock::host
