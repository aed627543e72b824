// Results of one name are paired in their order.
#include "store/original_names.hpp"

#include "model/description.hpp"
#include "model/id.hpp"
#include "model/lasting_names.hpp"
#include "model/matching.hpp"
#include "store/gbench_file.hpp"

namespace benchdock::host {
namespace {

/// Returns a key for each result, which is empty if it has no original name. An imported run knows
/// no plugins, and may be an export, so beside one all results go by the names that an export has.
std::vector<std::string> alignment_keys(Results const& run, bool has_import) {
  LastingNames const lasting({&run, 1});
  std::map<std::string, std::vector<std::size_t>> by_scope;
  for (std::size_t i = 0; i < run.results.size(); ++i) {
    auto const& result = run.results[i];
    if (has_import) {
      by_scope[""].push_back(i);
    } else if (!result.original_name.empty()) {
      by_scope[plugin_of(result.case_name).append(settings_suffix(result.id))].push_back(i);
    }
  }
  std::vector<std::string> keys(run.results.size());
  for (auto const& [scope, indices] : by_scope) {
    std::vector<std::string> names;
    for (auto const i : indices)
      names.push_back(has_import ? lasting.of(run.results[i]) : run.results[i].original_name);
    names = matching_names(scope, names);
    for (std::size_t k = 0; k < names.size(); ++k) keys[indices[k]] = names[k];
  }
  return keys;
}

/// `named` has the results of the runs that have been aligned so far, by key.
void align_run(Results& run, std::vector<std::string> const& keys,
               std::map<std::string, Result const*>& named, UniqueIds& ids) {
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].empty()) continue;
    auto& result = run.results[i];
    // The other run may have this name in several suites, one of which is this program.
    auto const in_suite = "/" + plugin_of(result.case_name) + keys[i];
    auto const [entry, is_new] =
        named.try_emplace(named.contains(in_suite) ? in_suite : keys[i], &result);
    if (is_new) {
      ids.claim(result);
    } else {
      result.id = entry->second->id;
      result.case_name = entry->second->case_name;
      result.params = entry->second->params;
    }
  }
}

}  // namespace

void UniqueIds::claim(Result& result) {
  std::string const settings(settings_suffix(result.id));
  auto const wanted = result.case_name;
  result.id = make_id(wanted, result.params) + settings;
  auto& copy = copies_.try_emplace(result.id, 1).first->second;
  while (!taken_.insert(result.id).second) {
    result.case_name = wanted + "_" + std::to_string(++copy);
    result.id = make_id(result.case_name, result.params) + settings;
  }
}

void align_original_names(std::vector<Results>& runs) {
  auto const own = std::ranges::find_if_not(runs, is_imported);
  auto& model = own != runs.end() ? *own : runs.front();
  bool const has_import = std::ranges::any_of(runs, is_imported);

  std::map<std::string, Result const*> named;
  UniqueIds ids;
  auto const keys = alignment_keys(model, has_import);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].empty()) continue;
    named[keys[i]] = &model.results[i];
    ids.reserve(model.results[i].id);
  }
  for (auto& run : runs) {
    if (&run != &model) align_run(run, alignment_keys(run, has_import), named, ids);
  }
}

}  // namespace benchdock::host
