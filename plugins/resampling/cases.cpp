// Registers the cases dirac, skewed and rebalance.
#include "common/bridge/bridge.hpp"
#include "common/pipeline/drain.hpp"
#include "common/pipeline/stages.hpp"
#include "resampling/inputs.hpp"
#include "resampling/registration.hpp"
#include "resampling/shares.hpp"

namespace resampling {
namespace {

namespace bd = benchdock;
using namespace pipeline;

Stream repeated(std::vector<std::int64_t> const& labels) {
  return repeat(from_tensor_slices({Tensor::of(labels)}));
}

/// Times passes of `outputs` pairs. Then, in a new pass, skips `outputs` + `settling` pairs, and
/// checks the class shares of the next `checked` pairs.
void measure_and_check(bd::State& state, Stream const& pairs, std::vector<double> const& target,
                       std::int64_t outputs, std::int64_t settling, std::int64_t checked) {
  Options const options{.optimize = state.get<bool>("optimize")};
  Drain drain(pairs, options);
  state.set_items(outputs);
  state.measure([&] { return drain.pass(outputs); });

  auto const cursor = pairs.open(options);
  state.require(drain.read(*cursor, outputs) == outputs, "a pass gives all of its outputs");
  if (auto const rate = cursor->counter("acceptance_rate"))
    state.set_metric("acceptance_rate", *rate, bd::Better::higher);

  drain.read(*cursor, settling);
  std::vector<Tuple> sample;
  collect(*cursor, sample, checked);
  std::vector<std::int64_t> labels;
  labels.reserve(sample.size());
  for (auto const& pair : sample) labels.push_back(pair[0].scalar<std::int64_t>());
  state.require(std::ranges::all_of(sample, [](Tuple const& pair) { return pair[0] == pair[1]; }),
                "each class is that of its element");
  auto const wrong = find_wrong_share(labels, target, 6);
  state.require(wrong.empty(), wrong);
}

void dirac(bd::State& state) {
  Settings const settings{.target = {0, 0, 0, 1}, .initial = {{1, 1, 1, 1}}, .seed = 142};
  auto const pairs = rejection_resample(repeated(even_labels(1000, 4, state.seed())), settings);
  measure_and_check(state, pairs, settings.target, state.get<std::int64_t>("outputs"), 0, 1000);
}

void skewed(bd::State& state) {
  auto const classes = state.get<std::int64_t>("classes");
  auto const labels = zipf_labels(100'000, classes, state.seed());
  Settings settings{
      .target = std::vector<double>(classes, 1),
      .seed = state.seed(),
      .mode = state.get<std::string>("mode") == "single" ? Mode::single : Mode::mixed};
  if (state.get<std::string>("initial") == "known") settings.initial = histogram(labels, classes);
  measure_and_check(state, rejection_resample(repeated(labels), settings), settings.target,
                    state.get<std::int64_t>("outputs"), settings.initial ? 0 : 100 * classes,
                    20'000);
}

void rebalance(bd::State& state) {
  auto const labels = zipf_labels(10'000, 4, state.seed());
  auto const initial = histogram(labels, 4);
  std::vector<double> const target(4, 1);
  bd::OpCall call("resampling.rejection_resample");
  call.set("input", bridge::to_sdk(repeated(labels)))
      .set("target", target)
      .set("initial", initial)
      .run();
  measure_and_check(state, bridge::from_sdk(call.result<bd::Stream>("pairs")), target,
                    state.get<std::int64_t>("outputs"), 0, 5000);
}

bd::Case& add_pass(bd::Case& added, std::int64_t outputs) {
  return added.param("outputs", {outputs}, "the pairs in a pass")
      .bounds(1)
      .param("optimize", {false}, "pull in blocks");
}

}  // namespace

void add_cases(bd::Plugin& plugin) {
  add_pass(plugin.add_case("dirac", "Keeps one of four even classes", dirac), 1000);
  add_pass(plugin.add_case("skewed", "Makes Zipf's distribution even", skewed)
               .param("classes", {4, 1000})
               .bounds(1, 10'000)
               .param("initial", {"known", "estimated"}, "whether the input's shares are given"),
           10'000)
      .variants("mode", {"single", "mixed"});
  add_pass(
      plugin.add_case("rebalance", "Makes four classes even, through any implementation of the op",
                      rebalance),
      1000)
      .implementations("resampling.rejection_resample");
}

}  // namespace resampling
