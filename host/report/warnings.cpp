// Groups results by the text of their warnings.
#include "report/warnings.hpp"

#include <map>

#include "report/formatting.hpp"

namespace benchdock::host {

std::string_view kind_of_warning(std::string_view text) {
  constexpr std::size_t min_length = 40;
  for (auto at = text.find(' ', min_length); at != std::string_view::npos;
       at = text.find(' ', at + 1)) {
    if (text.substr(at + 1).find_first_of("0123456789") == 0) return text.substr(0, at);
  }
  return text;
}

std::vector<SharedWarning> result_warnings(Results const& run) {
  constexpr std::size_t max_named = 3;
  std::vector<SharedWarning> all;
  std::map<std::string_view, std::size_t> indices;
  for (auto const& result : run.results) {
    for (auto const& text : result.warnings) {
      auto const [entry, is_new] = indices.try_emplace(kind_of_warning(text), all.size());
      auto& warning = is_new ? all.emplace_back(SharedWarning{text}) : all[entry->second];
      if (warning.names.size() < max_named) {
        warning.names.push_back(full_name(result) +
                                (text == warning.text ? "" : ", with other figures"));
      } else {
        ++warning.more;
      }
    }
  }
  return all;
}

}  // namespace benchdock::host
