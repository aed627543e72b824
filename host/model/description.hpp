// What a plugin holds, as plain values that a worker can send.
#pragma once

#include <optional>

#include "support/scalar.hpp"

namespace benchdock::host {

struct ParamInfo {
  std::string name;
  std::string doc;
  std::vector<Scalar> values;  // at least one, and all of one type
  std::vector<Scalar> others;  // further text that may be asked for
  std::optional<Scalar> minimum;
  std::optional<Scalar> maximum;
  bool is_variants = false;
  bool is_open = false;
  bool is_path = false;
};

struct CaseInfo {
  std::string name;  // plugin/case
  std::string doc;
  std::vector<ParamInfo> params;
  std::string op;                           // whose implementations are its variants
  std::vector<std::vector<Scalar>> points;  // of its first parameters; none for all combinations
};

struct SlotInfo {
  std::string name;
  std::string doc;
  std::string type;
  bool required = true;
  std::string fallback;
  std::int32_t kind = 0;  // of the value or its items, as in the ABI; `type` says it in words
  bool is_list = false;
};

struct OpInfo {
  std::string name;  // plugin.op
  std::string doc;
  std::vector<SlotInfo> arguments;
  std::vector<SlotInfo> outputs;
  std::string default_impl;
};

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
};

/// The plugin in the name of a case or an op.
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
