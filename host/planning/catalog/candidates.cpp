// Among the candidates, those that declare ops come first, and then the order of the files decides.
#include "planning/catalog/candidates.hpp"

#include <algorithm>
#include <set>

#include "support/error.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

struct Applicant {
  Path origin;
  std::string fault;
  Defines configuration;
  PluginFile file;
  PluginInfo info;

  /// Runs the step unless an earlier one has failed, and keeps its error.
  void attempt(std::function<void()> const& step) {
    try {
      if (fault.empty()) step();
    } catch (InputError const& error) {
      // The file in the build cache means nothing to the user.
      auto const prefix = load_failure(file.path, "");
      fault = error.what();
      if (fault.starts_with(prefix)) fault.replace(0, prefix.size(), "it cannot be loaded: ");
    }
  }
};

void enter(Applicant& applicant, std::map<std::string, Path>& origins, Catalog& catalog) {
  auto const& name = applicant.file.name;
  if (catalog.has(name)) {
    auto const owner = origins.contains(name) ? origins[name] : catalog.index().find(name)->path;
    throw InputError("its plugin is named " + name + ", as is that of " +
                     owner.filename().string() + "; rename one");
  }
  origins[name] = applicant.origin;
  catalog.add_described(applicant.file, applicant.info);
}

/// Returns the name of a rejected candidate's row, with a number if the name is taken. It is the
/// file's name, unless another configuration of that file has shown the implementation's.
std::string row_name(Applicant const& applicant, std::map<Path, std::string> const& impl_names,
                     std::set<std::string>& taken) {
  auto stem = applicant.origin.stem().string();
  std::ranges::replace_if(stem, [](char c) { return !is_plain_name({&c, 1}); }, '_');
  if (impl_names.contains(applicant.origin)) stem = impl_names.at(applicant.origin);
  auto const suffix = name_suffix(applicant.configuration);
  auto name = stem + suffix;
  for (int number = 2; !taken.insert(name).second; ++number)
    name = (stem + "-").append(std::to_string(number)).append(suffix);
  return name;
}

/// One that never loaded is taken to be meant for the ops that the other candidates implement.
void record_rejected(std::vector<Applicant> const& applicants, Catalog& catalog) {
  std::set<std::string> taken;
  for (auto const* const plugin : catalog.loaded()) {
    for (auto const& impl : plugin->impls) taken.insert(impl.name);
  }
  std::set<std::string> contested;
  std::map<Path, std::string> impl_names;
  for (auto const& applicant : applicants) {
    for (auto const& impl : applicant.info.impls) {
      if (!applicant.fault.empty()) continue;
      contested.insert(impl.op);
      impl_names.try_emplace(applicant.origin,
                             impl.name.substr(0, impl.name.find(configuration_separator)));
    }
  }
  for (auto const& applicant : applicants) {
    if (applicant.fault.empty()) continue;
    catalog.reject({row_name(applicant, impl_names, taken), applicant.origin.string(),
                    applicant.fault, contested, applicant.configuration});
  }
}

}  // namespace

std::vector<std::string> admit_candidates(std::vector<Candidate> const& candidates,
                                          std::vector<std::string> const& senior,
                                          Catalog& catalog) {
  std::vector<Applicant> applicants;
  std::map<std::string, Path> origins;
  for (auto const& candidate : candidates) {
    auto& applicant = applicants.emplace_back(
        Applicant{candidate.origin, candidate.fault, candidate.configuration});
    applicant.attempt([&] {
      applicant.file = inspect_plugin(candidate.plugin);
      applicant.file.is_candidate = true;
      applicant.info = catalog.describe(applicant.file);
      if (applicant.info.impls.empty() && applicant.info.cases.empty())
        throw InputError("it registers nothing; add an implementation");
      if (!applicant.info.ops.empty()) enter(applicant, origins, catalog);
    });
  }
  for (auto const& name : senior) catalog.load(name);

  std::ranges::stable_partition(applicants, [](auto const& one) { return !one.info.ops.empty(); });
  std::vector<std::string> admitted;
  for (auto& applicant : applicants) {
    applicant.attempt([&] {
      if (applicant.info.ops.empty()) enter(applicant, origins, catalog);
      admitted.push_back(catalog.load_or_forget(applicant.file.name).name);
    });
  }
  record_rejected(applicants, catalog);
  return admitted;
}

}  // namespace benchdock::host
