// Text such as 010 or 1e3 means something else to a compiler than to a manifest, so it stays text.
#include "support/configuration.hpp"

#include <cmath>

namespace benchdock::host {

std::string name_suffix(Defines const& configuration) {
  std::string suffix;
  for (auto const& [name, value] : configuration)
    suffix.append(1, configuration_separator).append(name).append("=").append(value);
  return suffix;
}

Scalar typed_define(std::string const& text) {
  if (text == "true" || text == "false") return text == "true";
  if (std::int64_t const integer = std::strtoll(text.c_str(), nullptr, 10);
      std::to_string(integer) == text)
    return integer;
  char* end = nullptr;
  auto const real = std::strtod(text.c_str(), &end);
  return *end == '\0' && std::isfinite(real) && text.find('.') != std::string::npos ? Scalar(real)
                                                                                    : Scalar(text);
}

Params typed_defines(Defines const& defines) {
  Params params;
  for (auto const& [name, text] : defines) params.emplace_back(name, typed_define(text));
  return params;
}

}  // namespace benchdock::host
