// Any bytes must either resume a pipeline or be refused with an error.
// Seed it with tests/data/pipeline_v1.checkpoint.
#include "common/pipeline/drain.hpp"
#include "plugins/pipeline/every_stage.hpp"

namespace {

/// Returns whether the stream resumes from the bytes, and can then be read and saved again.
bool resumes(pipeline::Stream const& stream, std::string_view bytes, bool optimize) {
  try {
    auto const cursor = resume(stream, bytes, {.optimize = optimize});
    std::vector<pipeline::Tuple> elements;
    collect(*cursor, elements, 30);
    return !checkpoint(*cursor).empty();
  } catch (pipeline::Error const&) {
    return false;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  static auto const stream = every_stage();
  static auto const description = identity(stream, {});
  std::string_view const bytes(reinterpret_cast<char const*>(data), size);
  if (resumes(stream, bytes, false)) return 0;

  // A fuzzer cannot guess a checksum. So this takes the bytes where a checkpoint's state would be,
  // and wraps them in a new checkpoint with a valid checksum.
  constexpr std::size_t checksum_bytes = 8;
  static auto const envelope_bytes = pipeline::seal(description, {}).size();
  auto const state = size >= envelope_bytes
                         ? bytes.substr(envelope_bytes - checksum_bytes, size - envelope_bytes)
                         : bytes;
  resumes(stream, pipeline::seal(description, state), size % 2 == 0);
  return 0;
}
