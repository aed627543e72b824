// Reads the parts of a request that all front ends take as text.
#include "engine/request.hpp"

#include "model/acceptance.hpp"
#include "support/escape.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

auto read_typed(std::string const& source, std::string const& text, auto const& read) {
  try {
    return read(*flag_value(source, text));
  } catch (Diagnostic const& diagnostic) {
    throw DiagnosticError(describe(diagnostic));
  }
}

}  // namespace

std::vector<WrittenAcceptance> read_acceptances(std::string const& source,
                                                std::vector<std::string> const& texts) {
  std::vector<WrittenAcceptance> acceptances;
  for (auto const& text : texts) {
    // A whole trailer may have been pasted.
    auto const pasted = trailers_in(text);
    try {
      read_acceptance(
          acceptances.emplace_back(WrittenAcceptance{pasted.empty() ? text : pasted.front()}).text);
    } catch (InputError const& mistake) {
      throw InputError(source + " " + in_quotes(text) + ": " + mistake.what());
    }
  }
  return acceptances;
}

std::int64_t read_jobs(std::string const& source, std::string const& text) {
  constexpr std::int64_t max_jobs = 1024;
  if (lower(text) == "auto") return 0;
  return read_typed(source, text, [](Node const& node) { return read_integer(node, 1, max_jobs); });
}

Seconds read_budget(std::string const& source, std::string const& text) {
  // Elsewhere `m` is refused, as it is likelier to be a mistyped `ms`.
  auto const unit = text.find_first_not_of("0123456789. ");
  bool const is_minutes =
      unit != std::string::npos && unit > 0 && unit + 1 == text.size() && text.back() == 'm';
  return read_typed(source, is_minutes ? text + "in" : text, read_duration);
}

}  // namespace benchdock::host
