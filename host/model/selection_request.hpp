// Holds the plugins, cases and settings that the user asks for. Every value is still the user's own
// text: the engine checks the values, and reports all the mistakes together.
#pragma once

#include "support/configuration.hpp"

namespace benchdock::host {

/// The commands of `exec`. `names`, `prepare` and `cleanup` have one item for each command, or the
/// last two have one for all.
struct CommandsRequest {
  std::vector<std::string> commands;
  std::vector<std::string> names;
  std::vector<std::string> prepare;
  std::vector<std::string> cleanup;
  std::string input;
  std::vector<std::string> output;  // at most one
  bool uses_shell = false;
  bool same_output = false;
  bool ignores_failure = false;
};

/// A plugin from a folder, or one configuration of a source. If it cannot be used, that costs only
/// its own row among the variants.
struct Candidate {
  std::string origin;  // the file in the folder, which may be a source
  std::string plugin;  // the file to load; empty if there is a fault
  std::string fault;
  Defines configuration;
};

struct SelectionRequest {
  std::vector<std::string> manifests;    // paths, names of bundled ones, or PLUGIN:NAME
  std::vector<std::string> plugins;      // paths or names, to load besides those of the manifests
  std::vector<std::string> plugin_path;  // folders to search for plugins before the usual ones
  std::vector<std::string> filters;      // globs; if there are any, an instance must match one
  std::vector<std::string> excludes;     // globs that an instance must not match
  std::vector<std::string> tags;         // if there are any, an instance must have one
  std::vector<std::string> excluded_tags;
  std::vector<std::string> sets;      // each is "PARAMETER=V1,V2"
  Named<std::string> settings;        // such as {"time", "2s"}; these win over the manifests'
  std::vector<std::string> programs;  // executables, or folders of them
  std::vector<std::string> program_arguments;  // for every program, after the manifest's
  CommandsRequest exec;
  std::vector<std::string> rank;      // each is "GLOB,GLOB"; together they make one ranking
  std::vector<Candidate> candidates;  // the engine fills this in, from the folders among `plugins`

  /// Returns whether it leaves out some of what its manifests and plugins select.
  bool is_narrowed() const {
    return !filters.empty() || !excludes.empty() || !tags.empty() || !excluded_tags.empty();
  }
};

}  // namespace benchdock::host
