// What the plugins in this process have registered.
#pragma once

#include <benchdock/abi_loaders.h>
#include <benchdock/abi_programs.h>
#include <deque>
#include <map>
#include <mutex>
#include <unordered_set>

#include "model/description.hpp"
#include "model/plugin_file.hpp"
#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

/// One argument or output in an op's signature.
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
  bool is_deterministic = false;
  /// Use only its callbacks: its pointers to names and slots may dangle after registration.
  bd_op callbacks{};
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
  benchdock::host::Path data_folder;
  benchdock::host::Path fixture_prefix;
  std::string impl_suffix;     // that of its configuration
  std::vector<bd_case> cases;  // the callbacks of info.cases
  std::deque<benchdock::host::Op> ops;
  std::deque<benchdock::host::Impl> impls;
  std::optional<bd_harness> harness;
  std::unordered_set<std::string> names;
  std::string first_failure;
  bool is_described = true;  // if false, `info.cases` has only what is needed to run the cases
};

namespace benchdock::host {

/// Loads plugins when they are first needed. Its functions throw Error, and any thread may call
/// them.
class Registry {
 public:
  /// Sets how a plugin's file is found, and which plugins impl() may load in its search.
  void set_sources(FindPlugin find_plugin, std::vector<std::string> plugins);

  /// Makes registration skip checking and describing cases. This suits a worker that only runs
  /// cases, since the supervisor had them checked earlier. It saves time because each worker
  /// registers all of a plugin's cases, and there may be thousands.
  void skip_descriptions() { describes_ = false; }

  void add_loader(bd_loader const& loader);
  /// Adds a file that a loader has loaded to loaded_files().
  void note_file(std::string const& path);

  bd_plugin& load(std::string const& name);
  Op const& op(std::string const& name);

  /// Finds an implementation of `op`, first in the loaded plugins and then in the plugins that
  /// set_sources named.
  Impl const& impl(Op const& op, std::string const& name);

  std::vector<std::string> plugin_names();

  /// Returns the file of each plugin, and of each library loaded since the first plugin was.
  std::vector<LoadedFile> loaded_files();

 private:
  /// Returns false if no loader is for such a file.
  bool enter_script(Path const& path, bd_plugin& plugin);

  std::recursive_mutex mutex_;
  FindPlugin find_plugin_;
  std::vector<std::string> given_;
  std::map<std::string, bd_plugin> plugins_;
  std::optional<std::vector<LoadedFile>> own_files_;
  std::map<std::string, bd_loader> loaders_;  // by suffix
  std::vector<LoadedFile> noted_files_;
  bool describes_ = true;
};

/// Returns the process's registry. It is never destroyed, as plugins are never unloaded.
Registry& registry();

}  // namespace benchdock::host
