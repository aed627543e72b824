// Holds what can be read from a plugin's file without running any of its code.
#pragma once

#include <functional>
#include <optional>

#include "model/command_case.hpp"
#include "model/program.hpp"
#include "support/configuration.hpp"
#include "support/files.hpp"

namespace benchdock::host {

struct PluginFile {
  Path path;
  std::string name;  // empty if the file has no readable benchdock note (an ELF note)
  std::string version;
  bool optimised = true;
  std::string fault;  // why the plugin cannot be loaded, and how to mend that; empty if it can be
  bool is_candidate = false;       // see Candidate
  std::vector<std::string> marks;  // for a harness, the texts by which its programs are recognised
  Defines configuration;  // if it has one, that is in `name`, and in those of its implementations

  // The supervisor sets these two when a worker asks for the plugin.
  Path data_folder;
  Path fixture_prefix;  // starts the path of each fixture

  // A program, and the commands of a run, are each treated as a plugin.
  std::optional<Program> program;
  std::vector<CommandCase> commands;
  Named<Path> executables;  // for each word of the commands that names one, its file
};

/// Finds a plugin's file by the plugin's name. If there is no such plugin, the path is empty and
/// `fault` says which folders were searched.
using FindPlugin = std::function<PluginFile(std::string const& name)>;

/// Returns whether `name` is valid for a plugin, an op, an implementation or a parameter: it must
/// consist of letters, digits, _ and -.
bool is_plain_name(std::string_view name);

/// Returns whether the file is named like a shared object, as in x.so or libx.so.1.
bool is_shared_object_name(Path const& path);

/// Returns whether the file is named like a source in C, C++ or CUDA.
bool is_source_name(Path const& path);

/// Returns the message "cannot load the plugin PATH: CAUSE".
std::string load_failure(Path const& path, std::string const& cause);

void fields(PluginFile& value, auto&& field) {
  field("path", value.path);
  field("name", value.name);
  field("version", value.version);
  field("optimised", value.optimised);
  field("fault", value.fault);
  field("configuration", value.configuration);
  field("data_folder", value.data_folder);
  field("fixture_prefix", value.fixture_prefix);
}

}  // namespace benchdock::host
