// The catalog holds the descriptions of one side's plugins. It loads each when first needed.
#pragma once

#include <functional>
#include <set>

#include "model/description.hpp"
#include "model/plan.hpp"
#include "planning/catalog/search.hpp"

namespace benchdock::host {

/// A candidate that cannot be used. It still gets a row among the implementations of `ops`, or of
/// every op if that is empty.
struct Rejected {
  std::string name;
  std::string origin;
  std::string fault;
  std::set<std::string> ops;
  Defines configuration;
};

/// Names the plugins that a side has been handed, as opposed to those on the search path.
struct CatalogScope {
  /// The plugins that --plugin names, or that `compare` was given as files.
  std::vector<std::string> given;
  /// The plugins in a folder given to `compare`; each is loaded only if it is selected.
  std::vector<std::string> offered;
  /// The plugins that only other sides have; a copy on the search path must not stand in for them.
  std::set<std::string> masked;
  /// True in `compare`, where a wildcard does not look for more plugins on the search path.
  bool is_closed = false;
};

class Catalog {
 public:
  /// Loads a plugin, normally in a worker, and returns its description. Throws InputError on
  /// failure.
  using Describer = std::function<PluginInfo(PluginFile const&)>;

  Catalog(PluginIndex index, Describer describer)
      : index_(std::move(index)), describer_(std::move(describer)) {}

  /// Registers a plugin's file, and returns the plugin's name. If two files have the same plugin
  /// name, the first one is kept.
  std::string add_file(PluginFile const& file);

  /// Like add_file, but takes a plugin's name or a path, which is relative to `folder`. Any text
  /// that is not a plain name counts as a path.
  std::string add(std::string const& path_or_name, Path const& folder);

  /// Returns a plugin's description, loading the plugin if necessary. It also loads the plugins
  /// that declare the ops that this plugin uses. Throws InputError.
  PluginInfo const& load(std::string const& name);

  /// These serve admit_candidates. `describe` loads a file without registering it, and
  /// `add_described` registers the two. `load_or_forget` frees the name again if loading fails.
  PluginInfo describe(PluginFile const& file) const;
  bool has(std::string const& name) const {
    return loaded_.contains(name) || index_.was_added(name);
  }
  void add_described(PluginFile const& file, PluginInfo info);
  PluginInfo const& load_or_forget(std::string const& name);
  void reject(Rejected rejected) { rejected_.push_back(std::move(rejected)); }
  std::vector<Rejected> const& rejected() const { return rejected_; }

  Defines configuration_of(std::string const& plugin) const;

  /// Sets what an instance needs to know of its implementation, which its last parameter names.
  void link_impl(std::vector<ImplInfo> const& impls, Instance& instance) const;

  /// Returns the plugins that are loaded so far, sorted by name.
  std::vector<PluginInfo const*> loaded() const;

  /// Looks up an op named plugin.op, and loads its plugin if necessary. Throws InputError.
  OpInfo const& op(std::string const& name);

  /// Returns the op's implementations in all loaded plugins. The one named `reference` comes first,
  /// then the others from the op's own plugin, then those from other plugins.
  std::vector<ImplInfo> implementations(std::string const& op) const;

  /// If the case runs an op, adds the `impl` parameter, whose values are the op's implementations.
  CaseInfo complete(CaseInfo declared) const;

  /// Links the instance with its benchmark, if it has an original name. Returns false if it is of a
  /// program that has none with those parameters.
  bool link_benchmark(Instance& instance) const;

  PluginIndex& index() { return index_; }
  PluginIndex const& index() const { return index_; }
  CatalogScope& scope() { return scope_; }

 private:
  void link(PluginInfo const& plugin);
  void add_benchmarks(PluginInfo& program);
  void add_point_names(PluginInfo const& plugin);

  PluginIndex index_;
  Describer describer_;
  CatalogScope scope_;
  std::map<std::string, PluginInfo> loaded_;
  std::map<std::string, std::string> failures_;
  std::map<std::string, PluginInfo> candidates_;
  std::vector<Rejected> rejected_;
  std::map<std::string, Instance> benchmarks_;            // those that have an original name, by id
  std::map<std::string, std::string> first_point_names_;  // by case
};

}  // namespace benchdock::host
