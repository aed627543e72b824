// What the plugins in this process have registered.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <unordered_set>

#include "model/description.hpp"
#include "model/plugin_file.hpp"
#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

struct Slot {
  std::string name;
  std::int32_t kind = BD_NONE;
  bool is_list = false;
  bool is_optional = false;
  HeldValue fallback;
  bool is_tuple = false;
};

struct Op {
  std::string name;
  std::vector<Slot> arguments;
  std::vector<Slot> outputs;
  std::string default_impl;
  bd_op callbacks{};  // its names and slots are not to be followed
};

struct Impl {
  std::string op;
  std::string name;
  bd_impl callbacks{};
  std::optional<bd_device> device;
};

}  // namespace benchdock::host

/// One loaded plugin.
struct bd_plugin {
  benchdock::host::PluginInfo info;
  std::vector<bd_case> cases;  // the callbacks of info.cases
  std::deque<benchdock::host::Op> ops;
  std::deque<benchdock::host::Impl> impls;
  std::unordered_set<std::string> names;
  std::string first_failure;
  bool is_described = true;  // or else `info.cases` has only what running them needs
};

namespace benchdock::host {

/// Loads plugins when they are first needed. Its functions throw Error, and any thread may call
/// them.
class Registry {
 public:
  /// `plugins` names those that `impl` may load in its search.
  void set_sources(FindPlugin find_plugin, std::vector<std::string> plugins);

  /// For a worker that only runs cases, which the host has had described and checked before. Each
  /// worker registers all of a plugin's cases, and there may be thousands.
  void skip_descriptions() { describes_ = false; }

  bd_plugin& load(std::string const& name);
  Op const& op(std::string const& name);

  /// Looks in the plugins that are loaded, then in those that set_sources named.
  Impl const& impl(Op const& op, std::string const& name);

  std::vector<std::string> plugin_names();

  /// Each plugin, and each library that has been loaded since the first of them.
  std::vector<LoadedFile> loaded_files();

 private:
  std::recursive_mutex mutex_;
  FindPlugin find_plugin_;
  std::vector<std::string> given_;
  std::map<std::string, bd_plugin> plugins_;
  std::optional<std::vector<LoadedFile>> own_files_;
  bool describes_ = true;
};

/// It is never destroyed, as plugins are never unloaded.
Registry& registry();

}  // namespace benchdock::host
