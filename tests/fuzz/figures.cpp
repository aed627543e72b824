// Reads arbitrary bytes as a program's output, with rules of every kind.
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "figures/reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  static auto const rules = figures::read_rules(R"rules([
    {"match": "(?P<case>\\S*): ?(?P<value>[^a-df-z]*)(?P<unit>.*)"},
    {"match": "(?P<value>[\\d.]+)?(?P<unit>%)?", "metric": "share", "unit": "KiB"},
    {"heading": "^# (?P<case1>\\w+) (?P<unit>\\S+)", "match": "^(?P<case2>.*)=(?P<value>\\S+)",
     "decimal": "comma", "numbered": "true"},
    {"json": "/results/*", "case": "name", "value": "/time/0", "unit": "unit"},
    {"json": "/*/*", "metric": "any"}])rules");
  std::istringstream output(std::string(reinterpret_cast<char const*>(data), size));
  std::istringstream errors;
  try {
    for (auto const& figure : figures::read_figures(rules, output, errors, false)) {
      bool const is_usable = std::isfinite(figure.value) &&
                             (!figure.metric.empty() || (figure.value > 0 && !figure.name.empty()));
      if (figure.failure.empty() && !is_usable) std::abort();
    }
  } catch (std::runtime_error const&) {
    return 0;  // It has passed a limit.
  }
  return 0;
}
