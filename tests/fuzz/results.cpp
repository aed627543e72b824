// Any bytes as a results file. What is read must render in every format.
#include "base/error.hpp"
#include "report/report.hpp"
#include "results/file.hpp"
#include "results/summary.hpp"

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  using namespace benchdock::host;
  std::string_view const bytes(reinterpret_cast<char const*>(data), size);
  Results results;
  try {
    results = parse_results(bytes, "fuzzed");
  } catch (InputError const&) {
    return 0;
  }
  exit_code(results);
  for (std::size_t format = 0; format < names(Format{}).size(); ++format)
    render({&results, 1}, static_cast<Format>(format));
  parse_results(write_results(results), "written");
  return 0;
}
