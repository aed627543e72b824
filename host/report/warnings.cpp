// Groups results by the text of their warnings, and trims that text for a reviewer.
#include "report/warnings.hpp"

#include <cstring>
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

std::string without_cache_paths(std::string text) {
  constexpr std::string_view cache = "/benchdock/.builds/";
  for (auto at = text.find(cache); at != std::string::npos; at = text.find(cache)) {
    auto start = at;
    while (start > 0 && (text[start] != '/' || std::strchr(" (\"'=", text[start - 1]) == nullptr))
      --start;
    if (text[start] != '/') start = at;
    auto end = std::min(text.find_first_of("/ ", at + cache.size()), text.size());
    for (std::string_view const next : {"/source/", "/"}) {
      if (text.compare(end, next.size(), next) == 0) end += next.size();
    }
    text.erase(start, end - start);
  }
  return text;
}

std::string_view without_advice(std::string_view text) { return text.substr(0, text.rfind("; ")); }

}  // namespace benchdock::host
