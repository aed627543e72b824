// Builds the ids of instances, and matches globs against them.
#include "model/id.hpp"

#include <fmt/format.h>

#include "model/description.hpp"
#include "model/variants.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {

std::string encode_value(std::string_view text) {
  constexpr std::string_view reserved = "/:@%* ";
  std::string encoded;
  while (!text.empty()) {
    auto const length =
        reserved.find(text[0]) == std::string_view::npos ? printable_length(text) : 0;
    if (length > 0) {
      encoded += text.substr(0, length);
    } else {
      encoded += fmt::format("%{:02X}", static_cast<unsigned char>(text[0]));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return encoded;
}

std::string make_id(std::string const& case_name, Params const& params, std::string_view variants) {
  auto id = case_name;
  for (auto const& [name, value] : params) {
    if (!is_ranked_along(variants, name))
      id.append("/").append(name).append(":").append(encode_value(to_text(value)));
  }
  return id;
}

std::string_view settings_suffix(std::string_view id) {
  return id.substr(std::min(id.find('@'), id.size()));
}

std::string_view without_settings(std::string_view id) { return id.substr(0, id.find('@')); }

std::string_view case_of(std::string_view id) {
  return id.substr(0, id.find_first_of("/@", id.find('/') + 1));
}

bool selects_whole(std::string_view glob, std::string_view name) {
  return glob_matches(glob, plugin_of(name)) || glob_matches(glob, name);
}

bool selects(std::string_view glob, std::string_view case_name, std::string_view id) {
  return selects_whole(glob, case_name) || glob_matches(glob, id) ||
         glob_matches(glob, without_settings(id));
}

}  // namespace benchdock::host
