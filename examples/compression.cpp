// Two real libraries against each other. Link it with -lz -lzstd, or `LIBRARIES z zstd` in CMake.
// compression.yaml finds which of their levels are worth having, by time and ratio.
#include <zlib.h>
#include <zstd.h>

#include <benchdock/plugin.hpp>
#include <string>

// Words of uneven frequency, which compress about as well as prose does.
static std::string make_text(std::size_t size, std::uint64_t seed) {
  benchdock::Random random(seed);
  std::string text;
  while (text.size() < size) text += "word" + std::to_string(random() % (1 + random() % 500)) + ' ';
  return text.substr(0, size);
}

static unsigned char* bytes_of(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

static void compress_text(benchdock::State& state) {
  bool const is_zlib = state.get<std::string>("library") == "zlib";
  auto const level = state.get<int>("level");
  auto text = make_text(state.get<std::size_t>("size"), state.seed());
  std::string packed(
      std::max<std::size_t>(compressBound(text.size()), ZSTD_compressBound(text.size())), '\0');

  uLongf packed_size = 0;
  state.set_bytes(text.size());
  state.measure([&] {
    packed_size = packed.size();
    if (is_zlib) {
      compress2(bytes_of(packed), &packed_size, bytes_of(text), text.size(), level);
    } else {
      packed_size = ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), level);
    }
  });

  state.require(packed_size <= packed.size(), "compressing succeeds");
  std::string restored(text.size(), '\0');
  if (uLongf size = restored.size(); is_zlib) {
    uncompress(bytes_of(restored), &size, bytes_of(packed), packed_size);
  } else {
    ZSTD_decompress(restored.data(), size, packed.data(), packed_size);
  }
  state.require(restored == text, "the text comes back");
  state.set_metric("ratio", static_cast<double>(text.size()) / static_cast<double>(packed_size),
                   benchdock::Better::higher);
}

BENCHDOCK_PLUGIN("compression", "1.0.0", plugin) {
  plugin.add_case("compress", "Compresses made-up text", compress_text)
      .param("size", {65'536}, "bytes of text")
      .bounds(1)
      .param("level", {1, 6})
      .bounds(1, 9)
      .variants("library", {"zlib", "zstd"});
}
