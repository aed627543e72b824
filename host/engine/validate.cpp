// Inspects a plugin's exported symbols, loads it, and runs one instance of each of its cases.
#include "engine/validate.hpp"

#include <fmt/format.h>

#include <boost/core/demangle.hpp>

#include "engine/catalogs.hpp"
#include "engine/measure/group.hpp"
#include "model/id.hpp"
#include "planning/request.hpp"
#include "support/escape.hpp"
#include "support/loaders.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Reports the symbols that the plugin exports besides its entry point. Ordinary symbols are an
/// error. Weak ones are only a warning: inline functions and templates are exported by default, and
/// do less harm.
void inspect_symbols(Path const& path, Findings& findings) {
  std::set<std::string> const from_linker{
      "benchdock_plugin_entry", "_init", "_fini", "_edata", "_end", "__bss_start"};
  std::vector<std::string> own;
  std::vector<std::string> vague;
  for (auto const& symbol : ElfFile(path).exported_symbols()) {
    if (from_linker.contains(symbol.name) || symbol.name.starts_with("__")) continue;
    (symbol.is_weak ? vague : own)
        .push_back(boost::core::demangle(symbol.name.c_str()).substr(0, 80));
  }
  auto const leak = [](std::vector<std::string> names, char const* noun) {
    auto const count = names.size();
    names.resize(std::min<std::size_t>(count, 3));
    return fmt::format(
        "it leaks {} besides its entry point ({}{}), which another library's may replace; build it "
        "with benchdock_add_plugin, or with -fvisibility=hidden and a version script",
        count_of(count, noun), join(names, ", "), count > 3 ? ", ..." : "");
  };
  if (!own.empty()) findings.errors.push_back(leak(own, "symbol"));
  if (!vague.empty()) findings.warnings.push_back(leak(vague, "weak symbol"));
}

/// Returns the instance of a case that has the first value of each parameter. If `plugin`
/// implements the case's op, the instance uses that implementation.
Instance first_instance(CaseInfo const& info, std::vector<ImplInfo> const& impls,
                        std::string const& plugin) {
  Instance instance{.case_name = info.name};
  for (auto const& param : info.params) {
    instance.params.emplace_back(param.name, param.values[0]);
    if (param.is_path)
      instance.paths.emplace_back(param.name, resolve_path(to_text(param.values[0])));
  }
  if (auto const own = std::ranges::find(impls, plugin, &ImplInfo::plugin); own != impls.end()) {
    instance.params.back().second = own->name;
    instance.impl_plugin = plugin;
  }
  instance.id = make_id(info.name, instance.params);
  return instance;
}

void try_cases(PluginInfo const& plugin, Catalogs& catalogs, Settings const& settings,
               Findings& findings) {
  auto const& catalog = catalogs.of(0);
  auto launcher = catalogs.launcher();
  auto const shared = std::make_shared<Settings const>(settings);
  for (auto const* const owner : catalog.loaded()) {
    for (auto const& info : owner->cases) {
      if (owner != &plugin && std::ranges::count(plugin.impls, info.op, &ImplInfo::op) == 0)
        continue;
      Group const group{.members = {first_instance(catalog.complete(info),
                                                   catalog.implementations(info.op), plugin.name)},
                        .settings = shared};
      auto const worker_result = check_group(group, launcher)[0].worker_result;
      if (worker_result.status == Status::ok) continue;
      (is_failure(worker_result.status) ? findings.errors : findings.warnings)
          .push_back(fmt::format("{}: {}: {}", group.members[0].id, name_of(worker_result.status),
                                 worker_result.message));
    }
  }
}

}  // namespace

Findings validate_plugin(std::string const& file, SelectionRequest const& request,
                         Observer& observer) {
  auto path = resolve_path(file);
  if (std::error_code error; !exists(path, error))
    throw InputError("there is no file " + in_quotes(file));
  auto const settings = general_settings(read_selection_or_throw(request));
  // Registering takes milliseconds, so a hang need not be waited out for minutes.
  auto for_loading = settings;
  if (find_named(request.settings, "timeout") == nullptr) for_loading.setup_timeout = Seconds(10);

  auto const runner = real_runner(observer);
  Services const services{*runner, observer};
  if (is_source_name(path))
    path = with_sources_compiled({.plugins = {path}}, services).plugins.at(0);
  auto catalogs = catalog_of_selection(request, {}, for_loading, services);
  auto& catalog = catalogs.of(0);
  Findings findings;
  try {
    auto const name = catalog.add_file(inspect_plugin(path));
    if (loader_of(path) == nullptr) inspect_symbols(path, findings);
    for (auto const& given : catalog.scope().given) catalog.load(given);
    auto const& plugin = catalog.load(name);
    findings.summary =
        fmt::format("the plugin {} {} has {}, {} and {}", plugin.name, plugin.version,
                    count_of(plugin.cases.size(), "case"), count_of(plugin.ops.size(), "op"),
                    count_of(plugin.impls.size(), "implementation"));
    if (plugin.cases.empty() && plugin.impls.empty())
      findings.errors.emplace_back("it registers nothing; add a case");
    std::ranges::copy(catalogs.warnings(), std::back_inserter(findings.warnings));
    try_cases(plugin, catalogs, settings, findings);
  } catch (InputError const& error) {
    findings.errors.emplace_back(error.what());
  }

  return findings;
}

}  // namespace benchdock::host
