// Any bytes as a manifest, planned over made-up plugins.
#include "host/planning/made_up_plugins.hpp"
#include "support/text.hpp"

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  using namespace benchdock::host;
  std::string_view const bytes(reinterpret_cast<char const*>(data), size);
  // These two keys would open whatever paths the fuzzer thinks of.
  auto letters = lower(bytes);
  std::erase(letters, 0);
  if (letters.find("include") != std::string::npos || letters.find("plugins") != std::string::npos)
    return -1;
  error_of(bytes);
  return 0;
}
