// Each side of each run is named by itself, so an export does not depend on the files beside it.
#include "model/lasting_names.hpp"

#include <set>

#include "model/description.hpp"
#include "model/id.hpp"

namespace benchdock::host {
namespace {

std::string wanted_name(Result const& result) {
  if (result.original_name.empty()) return result.id;
  return result.original_name + std::string(settings_suffix(result.id));
}

}  // namespace

LastingNames::LastingNames(std::span<Results const> runs) {
  for (auto const& run : runs) {
    std::map<std::pair<std::string, std::string>, std::set<std::string>> suites;
    for (auto const& result : run.results)
      suites[{result.side, wanted_name(result)}].insert(plugin_of(result.case_name));
    std::map<std::pair<std::string, std::string>, int> copies;
    for (auto const& result : run.results) {
      auto name = wanted_name(result);
      if (!result.original_name.empty() && suites[{result.side, name}].size() > 1)
        name.insert(0, plugin_of(result.case_name) + "/");
      auto const copy = ++copies[{result.side, name}];
      names_[&result] = copy == 1 ? name : name + "#" + std::to_string(copy);
    }
  }
}

}  // namespace benchdock::host
