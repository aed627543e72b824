// Describes a plugin's cases, ops and implementations as plain values. A worker sends these to the
// supervisor, which does not load plugins itself.
#pragma once

#include <optional>

#include "model/command_case.hpp"
#include "model/program.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

/// One parameter of a case.
struct ParamInfo {
  std::string name;
  std::string doc;
  std::vector<Scalar> values;  // the defaults: at least one, and all of one type
  std::vector<Scalar> others;  // further text values, which run only if the user asks for them
  std::optional<Scalar> minimum;
  std::optional<Scalar> maximum;
  bool is_variants = false;  // its values are ranked against each other
  bool is_open = false;      // it accepts any text, not only `values` and `others`
  bool is_path = false;      // its values are file paths
};

struct CaseInfo {
  std::string name;  // plugin/case
  std::string doc;
  std::vector<ParamInfo> params;
  std::string op;  // the op whose implementations are this case's variants, or empty
  /// The combinations to run. In each, item i is the value of params[i], and any later parameters
  /// take all their values. If there are no points, every combination runs.
  std::vector<std::vector<Scalar>> points;
  std::vector<std::string> point_names;  // an original name for each point, or none at all
  std::vector<std::string> tags;
};

/// One argument or output of an op.
struct SlotInfo {
  std::string name;
  std::string doc;
  std::string type;
  bool required = true;
  std::string fallback;  // the default value, as text
  /// A constant from abi.h, such as BD_TENSOR. For a list, it is that of the items.
  std::int32_t kind = 0;
  bool is_list = false;
};

struct OpInfo {
  std::string name;  // plugin.op
  std::string doc;
  std::vector<SlotInfo> arguments;
  std::vector<SlotInfo> outputs;
  std::string default_impl;
};

/// One implementation of an op, and the plugin that provides it.
struct ImplInfo {
  std::string op;
  std::string name;
  std::string plugin;
};

/// A file that is mapped into a worker.
struct LoadedFile {
  std::string path;
  std::string build_id;
};

struct PluginInfo {
  std::string name;
  std::string version;
  std::string path;
  std::string build_id;
  std::string doc;
  std::string compiler;
  bool optimised = true;
  bool reuses_workers = false;
  std::vector<LoadedFile> libraries;
  std::vector<CaseInfo> cases;
  std::vector<OpInfo> ops;
  std::vector<ImplInfo> impls;

  // The supervisor sets these two for a script.
  Path worker_program;
  double load_seconds = 0;

  // The supervisor sets these for what it only treats as a plugin.
  std::optional<Program> program;
  Listing listing;
  std::vector<CommandCase> commands;
  Named<Path> executables;  // as in PluginFile; `libraries` has these files too

  bool is_script() const { return !worker_program.empty(); }
  bool runs_outside_workers() const { return program || !commands.empty(); }
};

/// Returns the plugin's name from a case's name (plugin/case) or an op's name (plugin.op).
inline std::string plugin_of(std::string_view name) {
  return std::string(name.substr(0, name.find_first_of("/.")));
}

void fields(ParamInfo& value, auto&& field) {
  field("name", value.name);
  field("doc", value.doc);
  field("values", value.values);
  field("others", value.others);
  field("minimum", value.minimum);
  field("maximum", value.maximum);
  field("variants", value.is_variants);
  field("open", value.is_open);
  field("path", value.is_path);
}

void fields(CaseInfo& value, auto&& field) {
  field("name", value.name);
  field("doc", value.doc);
  field("params", value.params);
  field("points", value.points);
  field("op", value.op);
  field("point_names", value.point_names);
  field("tags", value.tags);
}

void fields(SlotInfo& value, auto&& field) {
  field("name", value.name);
  field("doc", value.doc);
  field("type", value.type);
  field("required", value.required);
  field("default", value.fallback);
  field("kind", value.kind);
  field("list", value.is_list);
}

void fields(OpInfo& value, auto&& field) {
  field("name", value.name);
  field("doc", value.doc);
  field("arguments", value.arguments);
  field("outputs", value.outputs);
  field("default_impl", value.default_impl);
}

void fields(ImplInfo& value, auto&& field) {
  field("op", value.op);
  field("name", value.name);
  field("plugin", value.plugin);
}

void fields(LoadedFile& value, auto&& field) {
  field("path", value.path);
  field("build_id", value.build_id);
}

void fields(PluginInfo& value, auto&& field) {
  field("name", value.name);
  field("version", value.version);
  field("path", value.path);
  field("build_id", value.build_id);
  field("doc", value.doc);
  field("compiler", value.compiler);
  field("optimised", value.optimised);
  field("reuses_workers", value.reuses_workers);
  field("libraries", value.libraries);
  field("cases", value.cases);
  field("ops", value.ops);
  field("impls", value.impls);
}

}  // namespace benchdock::host
