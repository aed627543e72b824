// No parameter's name can hold the separator.
#include "model/variants.hpp"

#include "support/text.hpp"

namespace benchdock::host {

bool is_ranked_along(std::string_view variants, std::string_view param) {
  return variants == param || (variants.find(variants_separator) != std::string_view::npos &&
                               std::ranges::count(split(variants, variants_separator), param) > 0);
}

std::string variant_of(Result const& result) {
  if (auto const* const value = find_named(result.params, result.variants)) return to_text(*value);
  std::vector<std::string> parts;
  for (auto const& [name, value] : result.params) {
    if (is_ranked_along(result.variants, name)) parts.push_back(name + ":" + to_text(value));
  }
  return parts.empty() ? result.case_name : join(parts, "/");
}

std::string shown_variant(Result const& result) {
  return result.variants == ranked_cases ? ranked_name(result) : variant_of(result);
}

}  // namespace benchdock::host
