// Reads arbitrary bytes as a manifest, and plans it over made-up plugins.
#include "host/planning/made_up_plugins.hpp"
#include "support/text.hpp"

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  using namespace benchdock::host;
  std::string_view const bytes(reinterpret_cast<char const*>(data), size);
  // Skips inputs with `include`, `plugins` or `glob`, because those keys would open arbitrary
  // paths.
  auto letters = lower(bytes);
  std::erase(letters, 0);
  for (char const* const key : {"include", "plugins", "glob"}) {
    if (letters.find(key) != std::string::npos) return -1;
  }
  error_of(bytes);
  return 0;
}
