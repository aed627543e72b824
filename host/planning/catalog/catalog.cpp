// Loads plugins on demand, and links each op with its implementations and cases.
#include "planning/catalog/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/id.hpp"
#include "model/matching.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {

std::string Catalog::add_file(PluginFile const& file) {
  if (!file.fault.empty()) throw InputError(load_failure(file.path, file.fault));
  return index_.add(file).name;
}

std::string Catalog::add(std::string const& path_or_name, Path const& folder) {
  if (!is_plain_name(path_or_name))
    return add_file(inspect_plugin(resolve_path(path_or_name, folder)));
  if (index_.find(path_or_name) == nullptr) throw InputError(index_.not_found(path_or_name));
  return path_or_name;
}

PluginInfo const& Catalog::load(std::string const& name) {
  if (failures_.contains(name)) throw InputError(failures_.at(name));
  if (loaded_.contains(name)) return loaded_.at(name);
  try {
    auto const* const file = index_.find(name);
    if (file == nullptr) throw InputError(index_.not_found(name));
    auto info = candidates_.contains(name) ? candidates_.at(name) : describe(*file);
    auto& plugin = loaded_.emplace(name, std::move(info)).first->second;
    add_point_names(plugin);
    add_benchmarks(plugin);
    link(plugin);
    return plugin;
  } catch (InputError const& error) {
    loaded_.erase(name);
    failures_[name] = error.what();
    throw;
  }
}

PluginInfo Catalog::describe(PluginFile const& file) const {
  if (!file.fault.empty()) throw InputError(load_failure(file.path, file.fault));
  return describer_(file);
}

void Catalog::add_described(PluginFile const& file, PluginInfo info) {
  index_.add(file);
  candidates_[file.name] = std::move(info);
}

PluginInfo const& Catalog::load_or_forget(std::string const& name) {
  try {
    return load(name);
  } catch (InputError const&) {
    index_.remove(name);
    candidates_.erase(name);
    failures_.erase(name);
    throw;
  }
}

Defines Catalog::configuration_of(std::string const& plugin) const {
  auto const file = index_.added().find(plugin);
  return file != index_.added().end() ? file->second.configuration : Defines{};
}

void Catalog::link_impl(std::vector<ImplInfo> const& impls, Instance& instance) const {
  auto const name = to_text(instance.params.back().second);
  if (auto const* const impl = find_by_name(impls, name)) {
    instance.impl_plugin = impl->plugin;
    instance.is_candidate =
        candidates_.contains(impl->plugin) && impl->plugin != plugin_of(impl->op);
    instance.defines = typed_defines(configuration_of(impl->plugin));
  } else {
    auto const& rejected = *find_by_name(rejected_, name);
    instance.fault = rejected.fault;
    instance.defines = typed_defines(rejected.configuration);
  }
}

/// Checks that each op that the plugin uses is declared, and that no other plugin has an
/// implementation of the same name for that op.
void Catalog::link(PluginInfo const& plugin) {
  auto const require_op = [&](std::string const& name, std::string const& use) {
    try {
      op(name);
    } catch (InputError const& error) {
      throw InputError(fmt::format("the plugin {} ({}) {} the op {}, but {}", plugin.name,
                                   plugin.path, use, name, error.what()));
    }
  };
  for (auto const& info : plugin.cases) {
    if (!info.op.empty()) require_op(info.op, "has a case over");
  }
  for (auto const& impl : plugin.impls) {
    require_op(impl.op, "implements");
    for (auto const& [name, other] : loaded_) {
      if (name == plugin.name || std::ranges::none_of(other.impls, [&](ImplInfo const& one) {
            return one.name == impl.name && one.op == impl.op;
          }))
        continue;
      throw InputError(fmt::format(
          "the plugins {} and {} both add an implementation \"{}\" to the op {}; rename one", name,
          plugin.name, impl.name, impl.op));
    }
  }
}

/// Gathers a program's benchmarks into cases, with a point for each benchmark.
void Catalog::add_benchmarks(PluginInfo& program) {
  std::map<std::string, std::size_t> indices;
  auto const matching = matching_names(program.name, names_of(program.listing.benchmarks));
  for (std::size_t i = 0; i < program.listing.benchmarks.size(); ++i) {
    auto const& benchmark = program.listing.benchmarks[i];
    auto const name = program.name + "/" + benchmark.case_name;
    auto const& params = benchmark.params;
    if (indices.try_emplace(name, program.cases.size()).second) {
      auto& added = program.cases.emplace_back(CaseInfo{name, benchmark.name});
      for (auto const& [param, value] : params) added.params.push_back({param});
    }
    auto& info = program.cases[indices[name]];
    Instance linked{.benchmark = i, .matching_name = matching[i]};
    if (program.listing.is_printed) linked.shared_run = make_id(program.name, params);
    if (!std::ranges::equal(info.params, params, {}, &ParamInfo::name,
                            &Params::value_type::first) ||
        !benchmarks_.try_emplace(make_id(name, params), linked).second)
      throw InputError(
          fmt::format("the harness {} gave the benchmark {} an id that is taken, or other "
                      "parameters than the rest of its case",
                      program.program->harness, in_quotes(benchmark.name)));
    if (!params.empty()) info.points.emplace_back();
    for (std::size_t k = 0; k < params.size(); ++k) {
      auto const& value = info.points.back().emplace_back(params[k].second);
      if (std::ranges::count(info.params[k].values, value) == 0)
        info.params[k].values.push_back(value);
    }
  }
}

/// Notes the original names that a plugin has given to the points of its cases.
void Catalog::add_point_names(PluginInfo const& plugin) {
  std::vector<std::string> originals;
  for (auto const& info : plugin.cases)
    originals.insert(originals.end(), info.point_names.begin(), info.point_names.end());
  auto const matching = matching_names(plugin.name, originals);
  auto next = matching.begin();
  for (auto const& info : plugin.cases) {
    if (!info.point_names.empty()) first_point_names_[info.name] = *next;
    for (std::size_t i = 0; i < info.point_names.size(); ++i) {
      Params params;
      for (auto const& value : info.points.at(i))
        params.emplace_back(info.params.at(params.size()).name, value);
      benchmarks_[make_id(info.name, params)] = {.matching_name = *next++};
    }
  }
}

bool Catalog::link_benchmark(Instance& instance) const {
  if (auto const found = benchmarks_.find(instance.id); found != benchmarks_.end()) {
    instance.benchmark = found->second.benchmark;
    instance.matching_name = found->second.matching_name;
    instance.shared_run = found->second.shared_run;
    return true;
  }
  if (auto const first = first_point_names_.find(instance.case_name);
      first != first_point_names_.end())
    instance.matching_name = make_id(first->second, instance.params);
  return benchmarks_.empty() || !loaded_.at(plugin_of(instance.case_name)).program;
}

std::vector<PluginInfo const*> Catalog::loaded() const {
  std::vector<PluginInfo const*> plugins;
  plugins.reserve(loaded_.size());
  for (auto const& [name, plugin] : loaded_) plugins.push_back(&plugin);
  return plugins;
}

OpInfo const& Catalog::op(std::string const& name) {
  auto const& owner = load(plugin_of(name));
  if (auto const* const found = find_by_name(owner.ops, name)) return *found;
  throw InputError("the plugin " + owner.name + " declares no op " + in_quotes(name) +
                   suggest(name, names_of(owner.ops)));
}

std::vector<ImplInfo> Catalog::implementations(std::string const& op) const {
  std::vector<ImplInfo> found;
  for (auto const& [name, plugin] : loaded_) {
    std::ranges::copy_if(plugin.impls, std::back_inserter(found),
                         [&](ImplInfo const& impl) { return impl.op == op; });
  }
  std::ranges::stable_sort(found, {}, [&, owner = plugin_of(op)](ImplInfo const& impl) {
    return std::tuple(impl.name != "reference", impl.plugin != owner,
                      typed_defines(configuration_of(impl.plugin)));
  });
  return found;
}

CaseInfo Catalog::complete(CaseInfo declared) const {
  if (declared.op.empty()) return declared;
  ParamInfo impl{
      .name = "impl", .doc = "the implementation of " + declared.op, .is_variants = true};
  for (auto const& found : implementations(declared.op)) impl.values.emplace_back(found.name);
  for (auto const& rejected : rejected_) {
    if (rejected.ops.empty() || rejected.ops.contains(declared.op))
      impl.values.emplace_back(rejected.name);
  }
  declared.params.push_back(std::move(impl));
  return declared;
}

}  // namespace benchdock::host
