// The resampler beside a hand-written loop and beside itself, and its memory over a long run.
#include <benchdock/plugin.hpp>

#include "../peak_memory.hpp"
#include "choose_fastest/choose.hpp"
#include "common/pipeline/drain.hpp"
#include "common/pipeline/stages.hpp"
#include "common/random/philox.hpp"
#include "resampling/inputs.hpp"
#include "resampling/resample.hpp"

namespace resampling {
namespace {

namespace bd = benchdock;
using namespace pipeline;

constexpr std::int64_t dirac_outputs = 1000;
constexpr std::uint64_t dirac_seed = 142;

Stream repeated(std::vector<std::int64_t> const& labels) {
  return repeat(from_tensor_slices({Tensor::of(labels)}));
}

/// Draws what the resampler draws. Returns the number of labels that it read.
std::uint64_t resample_by_hand(std::vector<std::int64_t> const& labels, double const* chances,
                               std::int64_t* out) {
  std::size_t next = 0;
  std::int64_t count = 0;
  for (std::uint64_t position = 0;;) {
    for (auto const word : philox::block(dirac_seed, position / 4).words) {
      out[count] = labels[next];
      count += word * 0x1p-32 < chances[labels[next]] ? 1 : 0;
      next = next + 1 == labels.size() ? 0 : next + 1;
      ++position;
      if (count == dirac_outputs) return position;
    }
  }
}

void dirac(bd::State& state) {
  auto const labels = even_labels(1000, 4, state.seed());
  std::vector<double> const target{0, 0, 0, 1};
  auto const pairs = rejection_resample(
      repeated(labels), {.target = target, .initial = {{1, 1, 1, 1}}, .seed = dirac_seed});
  std::vector<std::int64_t> out(dirac_outputs);
  auto const work = state.get<std::string>("work");
  Drain drain(pairs, {.optimize = work == "optimized"});
  state.set_items(dirac_outputs);
  if (work == "by_hand") {
    state.measure([&] { return resample_by_hand(labels, target.data(), out.data()); });
  } else {
    state.measure([&] { return drain.pass(dirac_outputs); });
  }
  auto const cursor = pairs.open({.optimize = work == "optimized"});
  drain.read(*cursor, dirac_outputs);
  state.require(cursor->counter("inputs") == resample_by_hand(labels, target.data(), out.data()),
                "the resampler and the loop read the same labels");
}

/// The same number of inputs for any number of classes, of which about half are kept.
void classes(bd::State& state) {
  constexpr std::int64_t inputs = 200'000;
  auto const count = state.get<std::int64_t>("classes");
  Settings settings{.target = std::vector<double>(count, 1)};
  std::fill_n(settings.target.begin(), count / 2, 0.1);
  if (state.get<std::string>("initial") == "known")
    settings.initial = std::vector<double>(count, 1);
  auto const labels = even_labels(inputs, count, state.seed());
  Drain drain(rejection_resample(from_tensor_slices({Tensor::of(labels)}), settings),
              {.optimize = state.get<bool>("optimize")});
  state.set_items(inputs);
  state.measure([&] { return drain.pass(); });
  auto const kept = drain.pass();
  state.require(kept > inputs / 4 && kept < inputs * 3 / 4, "about half are kept");
}

void memory(bd::State& state) {
  choose_fastest::Branch const regroup = [](Stream const& input) {
    return unbatch(batch(input, 100));
  };
  choose_fastest::Branch const as_is = [](Stream const& input) { return input; };
  auto const pairs =
      rejection_resample(repeated(zipf_labels(1000, 4, state.seed())), {.target = {1, 1, 1, 1}});
  auto const stream = choose_fastest::branch(pairs, {regroup, as_is});
  Drain drain(stream, {});
  auto const cursor = stream.open();
  state.measure([&] { return drain.read(*cursor, 10'000); });
  auto const before = peak_memory_bytes();
  state.require(drain.read(*cursor, 100'000'000) == 100'000'000, "all the elements come");
  state.set_counter("grown_bytes", peak_memory_bytes() - before);
  state.require(peak_memory_bytes() - before < 1e6, "the memory stays flat");
}

}  // namespace
}  // namespace resampling

BENCHDOCK_PLUGIN("resampling_limits", "1.0.0", plugin) {
  plugin
      .add_case("dirac", "The case resampling/dirac, and a loop that does the same",
                resampling::dirac)
      .param("against", {"any"}, "only tells one comparison's instances from another's")
      .open()
      .variants("work", {"by_hand", "as_written", "optimized"});
  plugin.add_case("classes", "200000 inputs of few classes or many", resampling::classes)
      .param("initial", {"known", "estimated"})
      .param("optimize", {false, true})
      .variants("classes", {4, 1000});
  plugin.add_case("memory", "100 million elements through a resampler and a choice of branches",
                  resampling::memory);
}
