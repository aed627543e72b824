// A value is never searched for placeholders of its own.
#include "model/placeholders.hpp"

namespace benchdock::host {

std::optional<std::size_t> placeholder_at(std::string_view text, Params const& params) {
  for (std::size_t i = 0; text.starts_with('{') && i < params.size(); ++i) {
    if (text.starts_with("{" + params[i].first + "}")) return i;
  }
  return std::nullopt;
}

bool mentions(std::string_view text, std::string const& name) {
  return text.find("{" + name + "}") != std::string_view::npos;
}

std::string fill_in(std::string_view text, Params const& params) {
  std::string filled;
  while (!text.empty()) {
    auto const param = placeholder_at(text, params);
    filled += param ? to_text(params[*param].second) : std::string(1, text[0]);
    text.remove_prefix(param ? params[*param].first.size() + 2 : 1);
  }
  return filled;
}

}  // namespace benchdock::host
