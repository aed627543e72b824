// Loads plugins, and finds ops and implementations in them.
#include "worker/runtime/registry.hpp"

#include <boost/dll/shared_library.hpp>

#include "support/digest.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/host_table.hpp"
#include "worker/runtime/mapped_files.hpp"
#include "worker/runtime/registration.hpp"

namespace benchdock::host {
namespace {

/// Extracts the dynamic loader's message from Boost.DLL's, which wraps it and appends a meaningless
/// errno. Adds advice for the common causes.
std::string explain_load_error(std::string const& what) {
  constexpr std::string_view start = "message: ";
  auto const from = what.find(start);
  auto const to = what.rfind("): ");
  if (from == std::string::npos || to == std::string::npos || to < from) return what;
  auto text = what.substr(from + start.size(), to - from - start.size());
  if (text.find("undefined symbol") != std::string::npos) {
    return text + "; link the library that defines it (with -z defs, the linker tells)";
  }
  if (text.find("cannot open shared object") != std::string::npos) {
    return "a library that it needs is missing: " + text +
           "; install it, or name its folder in the plugin's rpath or in LD_LIBRARY_PATH";
  }
  return text;
}

void finish_entry(bd_status status, bd_plugin const& plugin, std::string const& prefix) {
  if (!plugin.first_failure.empty()) raise_error(plugin.first_failure);
  if (status != BD_OK) raise_failure(status, prefix);
  if (!plugin.impl_suffix.empty() && (!plugin.ops.empty() || !plugin.cases.empty()))
    raise_error(
        "a source with lists under `defines` may only add implementations; move the op and the "
        "cases to a source of their own");
  finish_registration(plugin);
}

void enter_plugin(Path const& path, bd_plugin& plugin) {
  constexpr char const* entry = "benchdock_plugin_entry";
  namespace dll = boost::dll;
  static auto* const libraries = new std::deque<dll::shared_library>;  // Never unloaded.
  try {
    libraries->emplace_back(path, dll::load_mode::rtld_now | dll::load_mode::rtld_local);
  } catch (std::exception const& error) {
    raise_error(explain_load_error(error.what()));
  }
  if (!libraries->back().has(entry)) {
    raise_error("it does not export benchdock_plugin_entry; define it as abi.h declares it");
  }
  finish_entry(
      libraries->back().get<decltype(benchdock_plugin_entry)>(entry)(&host_table(), &plugin),
      plugin, "registering failed: ");
}

}  // namespace

void Registry::set_sources(FindPlugin find_plugin, std::vector<std::string> plugins) {
  std::lock_guard const lock(mutex_);
  find_plugin_ = std::move(find_plugin);
  given_ = std::move(plugins);
}

void Registry::add_loader(bd_loader const& loader) {
  std::lock_guard const lock(mutex_);
  loaders_[or_empty(loader.suffix)] = loader;
}

void Registry::note_file(std::string const& path) {
  std::lock_guard const lock(mutex_);
  if (std::ranges::count(noted_files_, path, &LoadedFile::path) > 0) return;
  auto const mapped = is_shared_object_name(path) ? mapped_files() : std::vector<LoadedFile>{};
  auto const found = std::ranges::find(mapped, path, &LoadedFile::path);
  noted_files_.push_back(
      found != mapped.end() ? *found : LoadedFile{path, Digest().add(read_if_present(path)).hex()});
}

bool Registry::enter_script(Path const& path, bd_plugin& plugin) {
  auto const loader = loaders_.find(path.extension());
  if (loader == loaders_.end()) return false;
  auto const first = std::ssize(noted_files_);
  note_file(path);
  plugin.info.build_id =
      std::ranges::find(noted_files_, path.string(), &LoadedFile::path)->build_id;
  finish_entry(
      loader->second.load(loader->second.user, path.c_str(), plugin.info.name.c_str(), &plugin),
      plugin, "");
  // The libraries of the interpreter and of its packages are not the plugin's own.
  std::copy_if(noted_files_.begin() + first, noted_files_.end(),
               std::back_inserter(plugin.info.libraries),
               [&](LoadedFile const& file) { return file.path != path; });
  return true;
}

bd_plugin& Registry::load(std::string const& name) {
  std::lock_guard const lock(mutex_);
  auto const file = plugins_.contains(name) ? std::nullopt : std::optional(find_plugin_(name));
  if (file && file->path.empty()) raise_error(file->fault);
  auto& plugin = plugins_[name];
  if (file) {
    plugin.info = {
        .name = name, .version = file->version, .path = file->path, .optimised = file->optimised};
    plugin.data_folder = file->data_folder;
    plugin.fixture_prefix = file->fixture_prefix;
    plugin.impl_suffix = name_suffix(file->configuration);
    plugin.is_described = describes_;
    auto const before = mapped_files();
    if (!own_files_) own_files_ = before;
    auto const status = guarded([&] {
      if (!file->fault.empty()) raise_error(file->fault);
      if (enter_script(file->path, plugin)) return;
      enter_plugin(file->path, plugin);
      for (auto& mapped : mapped_since(before)) {
        if (mapped.path == plugin.info.path) {
          plugin.info.build_id = mapped.build_id;
        } else {
          plugin.info.libraries.push_back(std::move(mapped));
        }
      }
    });
    if (status != BD_OK) plugin.first_failure = last_failure();
  }
  if (!plugin.first_failure.empty())
    raise_error(load_failure(plugin.info.path, plugin.first_failure));
  return plugin;
}

Op const& Registry::op(std::string const& name) {
  if (name.find('.') == std::string::npos) {
    raise_error("expected an op's full name, plugin.op, found " + in_quotes(name));
  }
  auto const& plugin = load(plugin_of(name));
  if (auto const* const found = find_by_name(plugin.ops, name)) return *found;
  raise_error("there is no op " + in_quotes(name) + suggest(name, names_of(plugin.ops)));
}

Impl const& Registry::impl(Op const& op, std::string const& name) {
  std::lock_guard const lock(mutex_);
  for (std::size_t next = 0;; ++next) {
    std::vector<std::string> known;
    for (auto const& [plugin_name, plugin] : plugins_) {
      for (auto const& impl : plugin.impls) {
        if (impl.op != op.name || !plugin.first_failure.empty()) continue;
        if (impl.name == name) return impl;
        known.push_back(impl.name);
      }
    }
    if (next == given_.size()) {
      raise_error(op.name + " has no implementation " + in_quotes(name) + suggest(name, known));
    }
    load(given_[next]);
  }
}

std::vector<std::string> Registry::plugin_names() {
  std::lock_guard const lock(mutex_);
  std::vector<std::string> names;
  for (auto const& [name, plugin] : plugins_) {
    if (plugin.first_failure.empty()) names.push_back(name);
  }
  return names;
}

std::vector<LoadedFile> Registry::loaded_files() {
  std::lock_guard const lock(mutex_);
  auto files = own_files_ ? mapped_since(*own_files_) : std::vector<LoadedFile>{};
  files.insert(files.end(), noted_files_.begin(), noted_files_.end());
  return files;
}

Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

}  // namespace benchdock::host
