// Groups results by the text of their warnings.
#include "report/warnings.hpp"

#include <map>

#include "report/formatting.hpp"

namespace benchdock::host {

std::vector<SharedWarning> result_warnings(Results const& run) {
  constexpr std::size_t max_named = 3;
  std::vector<SharedWarning> all;
  std::map<std::string_view, std::size_t> indices;
  for (auto const& result : run.results) {
    for (auto const& text : result.warnings) {
      auto const [entry, is_new] = indices.try_emplace(text, all.size());
      auto& warning = is_new ? all.emplace_back(SharedWarning{text}) : all[entry->second];
      if (warning.names.size() < max_named) {
        warning.names.push_back(full_name(result));
      } else {
        ++warning.more;
      }
    }
  }
  return all;
}

}  // namespace benchdock::host
