// Reads arbitrary bytes as a results file. Results that parse must render in every format.
#include <nlohmann/json.hpp>
#include <random>

#include "analysis/gate/outcome.hpp"
#include "model/results_json.hpp"
#include "report/report.hpp"
#include "store/file.hpp"
#include "support/error.hpp"

namespace {

/// Changes or removes one value, at any depth.
void change_a_value(nlohmann::json& value, std::minstd_rand& random) {
  if (value.is_structured() && !value.empty() && random() % 8 != 0) {
    auto const child = std::next(value.begin(), static_cast<int>(random() % value.size()));
    if (random() % 12 == 0) {
      value.erase(child);
    } else {
      change_a_value(*child, random);
    }
    return;
  }
  static auto const odd = nlohmann::json::parse(R"([0, -1, 1, 2, 1e308, -1e308, 1e-320,
      9223372036854775807, 18446744073709551615, true, false, null, [], {}, [0, 0], "", "inf", "nan",
      "ok", "skipped", "crashed", "compare", "check", "slower", "added", "gpu", "a/b", "<\u001b"])");
  // Prefers a replacement of the same type, since a wrong type usually gets the file refused at
  // once.
  for (int tries = 0; tries < 20; ++tries) {
    auto const& other = odd[random() % odd.size()];
    if (tries == 19 || other.type_name() == std::string_view(value.type_name())) {
      value = other;
      return;
    }
  }
}

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

/// Mutates mostly whole JSON values, because changing raw bytes rarely leaves valid JSON.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  std::minstd_rand random(seed);
  auto document = nlohmann::json::parse(data, data + size, nullptr, false);
  if (document.is_discarded() || random() % 4 == 0) return LLVMFuzzerMutate(data, size, max_size);
  change_a_value(document, random);
  auto const text = document.dump().substr(0, max_size);
  std::ranges::copy(text, data);
  return text.size();
}

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  using namespace benchdock::host;
  std::string_view const bytes(reinterpret_cast<char const*>(data), size);
  Results results;
  try {
    results = parse_results(bytes, "fuzzed");
  } catch (InputError const&) {
    return 0;
  }
  conclude_gate(results);
  for (std::size_t format = 0; format < names(Format{}).size(); ++format)
    render({&results, 1}, static_cast<Format>(format));
  parse_results(write_results(results), "written");
  return 0;
}
