// Loads plugins on demand, and links each op with its implementations and cases.
#include "planning/catalog/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/id.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// A benchmark's name may tell how long it runs, and it is the same benchmark if that changes.
std::string without_limits(std::string name) {
  for (std::string_view const limit :
       {"/iterations:", "/min_time:", "/min_warmup_time:", "/repeats:"}) {
    if (auto const at = name.rfind(limit); at != std::string::npos)
      name.erase(at, name.find('/', at + 1) - at);
  }
  return name;
}

}  // namespace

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

void Catalog::link_impl(std::vector<ImplInfo> const& impls, Instance& instance) const {
  auto const name = to_text(instance.params.back().second);
  if (auto const* const impl = find_by_name(impls, name)) {
    instance.impl_plugin = impl->plugin;
    instance.is_candidate =
        candidates_.contains(impl->plugin) && impl->plugin != plugin_of(impl->op);
  } else {
    instance.fault = find_by_name(rejected_, name)->fault;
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
    for (auto const& other : implementations(impl.op)) {
      if (other.name != impl.name || other.plugin == plugin.name) continue;
      throw InputError(fmt::format(
          "the plugins {} and {} both add an implementation \"{}\" to the op {}; rename one",
          other.plugin, plugin.name, impl.name, impl.op));
    }
  }
}

/// Gathers a program's benchmarks into cases, with a point for each benchmark.
void Catalog::add_benchmarks(PluginInfo& program) {
  std::map<std::string, std::size_t> indices;
  std::map<std::string, int> namesakes;
  for (std::size_t i = 0; i < program.listing.benchmarks.size(); ++i) {
    auto const& benchmark = program.listing.benchmarks[i];
    auto const name = program.name + "/" + benchmark.case_name;
    Params const params(benchmark.params.begin(), benchmark.params.end());
    if (indices.try_emplace(name, program.cases.size()).second) {
      auto& added = program.cases.emplace_back(CaseInfo{name, benchmark.name});
      for (auto const& [param, value] : params) added.params.push_back({param});
    }
    auto& info = program.cases[indices[name]];
    auto const matching = without_limits(benchmark.name);
    Instance const linked{
        .benchmark = i,
        .matching_name = fmt::format("{}/{}#{}", program.name, matching, namesakes[matching]++)};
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

bool Catalog::link_benchmark(Instance& instance) const {
  if (benchmarks_.empty() || !loaded_.at(plugin_of(instance.case_name)).program) return true;
  auto const found = benchmarks_.find(instance.id);
  if (found == benchmarks_.end()) return false;
  instance.benchmark = found->second.benchmark;
  instance.matching_name = found->second.matching_name;
  return true;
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
  std::ranges::stable_sort(found, {}, [owner = plugin_of(op)](ImplInfo const& impl) {
    return std::pair(impl.name != "reference", impl.plugin != owner);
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
