// add_n beside a loop that only reads its inputs, its blockings, and the memory of accumulate.
#include <malloc.h>

#include <benchdock/plugin.hpp>
#include <benchdock/stream.hpp>
#include <bit>

#include "accumulate_n/add_n.hpp"
#include "common/compute/vector_target.hpp"
#include "read_all.hpp"

namespace {

namespace bd = benchdock;

constexpr std::int64_t size = 16384;

void measure_add_n(bd::State& state) {
  bd::Random random(state.seed());
  std::vector<bd::Array<float>> inputs(state.get<std::size_t>("inputs"));
  std::vector<void const*> arrays;
  std::uint32_t folded = 0;
  for (auto& input : inputs) {
    input = random.tensor<float>({size});
    arrays.push_back(input.data());
    for (float const term : input) folded ^= std::bit_cast<std::uint32_t>(term);
  }
  state.set_bytes(inputs.size() * size * sizeof(float));
  auto const work = state.get<std::string>("work");
  if (work == "simd_avx2") compute::avoid_avx512();
  if (work != "read") {
    state.measure(bd::OpCall("accumulate_n.add_n", "simd").set("inputs", inputs));
  } else {
    state.measure([&] { return read_all(arrays, size); });
    state.require(read_all(arrays, size) == folded, "every word is read");
  }
}

void measure_blocking(bd::State& state) {
  auto const length = state.get<std::int64_t>("bytes") / std::int64_t{sizeof(float)};
  bd::Random random(state.seed());
  std::vector<bd::Array<float>> inputs(state.get<std::size_t>("inputs"));
  std::vector<void const*> arrays;
  arrays.reserve(inputs.size());
  for (auto& input : inputs) arrays.push_back((input = random.tensor<float>({length})).data());
  bd::Array<float> const sum({length});
  bd::Array<float> const expected({length});
  accumulate_n::Terms const terms{accumulate_n::Type::float32, sum.size(), arrays.data(),
                                  arrays.size()};
  accumulate_n::Blocking const blocking{state.get<std::size_t>("inputs_per_pass"),
                                        state.get<std::size_t>("block_bytes"),
                                        state.get<std::size_t>("strip_bytes")};
  state.set_bytes((inputs.size() + 1) * sum.bytes());
  state.measure([&] { add_n_simd(terms, sum.data(), 1, blocking); });
  add_n_eigen(terms, expected.data());
  state.require(std::equal(sum.begin(), sum.end(), expected.begin()), "the sum has the same bits");
}

double heap_bytes() {
  auto const heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

// Every input is a fresh allocation. The heap is read as the last is made, when it is fullest.
void measure_accumulate(bd::State& state) {
  auto const count = state.get<std::int64_t>("inputs");
  double fullest = 0;
  auto const inputs = bd::Stream::generate({bd::part<float>({1024})}, count, [&](std::int64_t k) {
    bd::Array<float> input({1024});
    input[k % 1024] = 1;
    if (k == count - 1) fullest = heap_bytes();
    return input;
  });
  bd::OpCall call("accumulate_n.accumulate");
  call.set("inputs", inputs).run();
  double const before = heap_bytes();
  call.run();
  state.set_counter("peak_bytes", fullest - before);
  state.require(fullest - before < 5 * 1024 * sizeof(float), "it holds a handful of inputs");

  state.set_items(count);
  state.measure(call);
}

}  // namespace

BENCHDOCK_PLUGIN("accumulate_n_limits", "1.0.0", plugin) {
  plugin.add_case("add_n", "Reads or adds arrays of 16384 floats", measure_add_n)
      .param("inputs", {10, 300})
      .bounds(1)
      .variants("work", {"read", "simd", "simd_avx2"});
  plugin.add_case("blocking", "Adds arrays of floats with some blocking", measure_blocking)
      .param("bytes", {65536}, "the size of each array")
      .bounds(4)
      .param("inputs", {10})
      .bounds(1)
      .param("inputs_per_pass", {10})
      .bounds(1)
      .param("block_bytes", {8192})
      .bounds(1024, accumulate_n::Blocking::max_block_bytes)
      .param("strip_bytes", {512})
      .bounds(accumulate_n::Blocking::min_strip_bytes, accumulate_n::Blocking::max_strip_bytes);
  plugin.add_case("accumulate", "Adds a stream of arrays of 1024 floats", measure_accumulate)
      .param("inputs", {10, 100000})
      .bounds(2);
}
