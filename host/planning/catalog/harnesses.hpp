// Finds the harnesses, and tells from a file alone which of them an executable belongs to.
#pragma once

#include "planning/manifest/figure_sections.hpp"

namespace benchdock::host {

/// A harness plugin, with all that the YAML files on top of it declare.
struct Harness {
  std::string name;
  std::string plugin;
  Path plugin_file;
  Declaration declared;  // `marks` are the plugin's if there is no such file
};

class Harnesses {
 public:
  /// Looks in the folders of plugin_search_path, and then among the installed harnesses. Throws
  /// InputError for a mistake in a file that has `marks`.
  explicit Harnesses(std::vector<std::string> const& plugin_path);

  /// Returns the harness whose marks the executable has, or null.
  Harness const* of(Path const& executable) const;
  /// Returns the names of those that have marks.
  std::vector<std::string> names() const;

  /// Returns the harness that a declared entry asks for. Throws InputError.
  Harness for_entry(ProgramEntry const& entry) const;

 private:
  Harness named(Node const& name, int depth) const;
  Harness declared_in(Path const& file, int depth) const;

  std::vector<Harness> marked_;        // the plugins come first
  std::map<std::string, Path> files_;  // every YAML file of the folders, by its stem
};

/// Returns a harness's arguments and then the user's. One that the user gives too, up to any =, is
/// left out of the harness's.
std::vector<std::string> merged_arguments(std::vector<std::string> declared,
                                          std::vector<std::string> const& own);

}  // namespace benchdock::host
