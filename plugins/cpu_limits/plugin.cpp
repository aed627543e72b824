// What the processor can do at best. `benchdock tune` runs these cases in turns with each winner.
#include <array>
#include <benchdock/plugin.hpp>
#include <chrono>
#include <numeric>

#include "common/compute/threads.hpp"
#include "common/compute/vector_target.hpp"
#include "cpu_limits/loops.hpp"

namespace {

namespace bd = benchdock;

int threads_of(bd::State const& state) {
  return state.get<bool>("all_threads") ? state.threads() : 1;
}

/// Times `work(thread)` on each of the threads at once.
void measure_on(bd::State& state, int threads, auto const& work) {
  state.set_fact("cpu.vectors", compute::vector_target());
  if (threads == 1) return state.measure([&] { work(0); });
  state.measure([&] {
    compute::for_ranges(threads, compute::Sharing::fixed, threads,
                        [&](std::int64_t first, std::int64_t last) {
                          for (auto thread = first; thread < last; ++thread) work(thread);
                        });
  });
}

void measure_arithmetic(bd::State& state) {
  constexpr std::int64_t steps = 1 << 16;
  bool const is_double = state.get<std::string>("type") == "float64";
  std::vector<double> counts(threads_of(state));
  measure_on(state, threads_of(state), [&](std::int64_t thread) {
    counts[thread] = is_double ? cpu_limits::multiply_add_float64(steps, 1)
                               : cpu_limits::multiply_add_float32(steps, 1);
  });
  state.require(counts[0] > 0 && std::fmod(counts[0], steps) == 0, "every step has counted");
  state.set_flops(2 * std::reduce(counts.begin(), counts.end()));
}

/// Which order of reading is quicker depends on the processor, and on the cache that holds the
/// words.
bool is_quicker_side_by_side(std::span<std::uint64_t const> words) {
  using Clock = std::chrono::steady_clock;
  std::array least{Clock::duration::max(), Clock::duration::max()};
  for (std::size_t pass = 0; pass < 10; ++pass) {
    auto const began = Clock::now();
    bd::keep(cpu_limits::read_words(words, pass % 2 == 1));
    least[pass % 2] = std::min(least[pass % 2], Clock::now() - began);
  }
  return least[1] < least[0];
}

void measure_read(bd::State& state) {
  // Less than this would time the call, and not the loads.
  constexpr std::int64_t fewest_words = 2048;
  auto const threads = threads_of(state);
  auto const each =
      std::max(state.get<std::int64_t>("bytes") / 8 / threads / 64 * 64, fewest_words);
  state.need_memory(8 * each * threads);
  bd::Array<std::uint64_t> words(bd::Shape{each * threads});
  std::generate(words.begin(), words.end(), bd::Random(state.seed()));
  std::vector<std::uint64_t> folds(threads);
  auto const part_of = [&](std::int64_t thread) {
    return std::span(words.data() + thread * each, each);
  };
  bool const side_by_side = is_quicker_side_by_side(part_of(0));
  measure_on(state, threads, [&](std::int64_t thread) {
    folds[thread] = cpu_limits::read_words(part_of(thread), side_by_side);
  });
  auto const fold = [](auto const& all) {
    return std::reduce(all.begin(), all.end(), std::uint64_t{0}, std::bit_xor());
  };
  state.require(fold(folds) == fold(words), "every word has been read");
  state.set_bytes(words.bytes());
}

}  // namespace

BENCHDOCK_PLUGIN("cpu_limits", BENCHDOCK_VERSION, plugin) {
  plugin.set_doc("The processor's peak arithmetic and bandwidth");
  char const* const all_threads = "whether it uses as many threads as the setting says, or one";
  plugin.add_case("arithmetic", "Multiplies and adds in registers", measure_arithmetic)
      .param("type", {"float32", "float64"}, "the type of the numbers")
      .param("all_threads", {false}, all_threads);
  plugin.add_case("read", "Reads one array again and again", measure_read)
      .param("bytes", {16 << 10, 256 << 10, 8 << 20, 256 << 20}, "the size of the array")
      .bounds(1)
      .param("all_threads", {false}, all_threads);
}
