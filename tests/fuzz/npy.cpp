// Reads arbitrary bytes as a .npy file. A tensor that parses must be unchanged after it is written
// and read again.
#include "worker/call/npy.hpp"

#include <cstdlib>

#include "support/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  using namespace benchdock::host;
  std::string_view const bytes(reinterpret_cast<char const*>(data), size);
  HeldValue tensor;
  try {
    tensor = parse_npy(bytes, "fuzzed");
  } catch (InputError const&) {
    return 0;
  }
  auto const again = parse_npy(write_npy(*tensor.raw().as.tensor), "written");
  if (!are_alike(tensor.raw(), again.raw(), Likeness::shapes) ||
      hash_contents(tensor.raw()) != hash_contents(again.raw()))
    std::abort();
  return 0;
}
