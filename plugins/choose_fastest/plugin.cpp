// Registers the ops branch and stream.
#include "choose_fastest/cases.hpp"
#include "choose_fastest/choose.hpp"
#include "common/bridge/bridge.hpp"
#include "common/pipeline/drain.hpp"
#include "common/pipeline/stages.hpp"

namespace bd = benchdock;

namespace choose_fastest {
namespace {

Clock read_clock(bd::Arguments const& arguments) {
  if (!arguments.has("clock")) return steady_time;
  return [clock = arguments.get<bd::Function>("clock")] {
    return Duration(clock.call_as<std::int64_t>());
  };
}

std::vector<Branch> read_branches(bd::Arguments const& arguments) {
  std::vector<Branch> branches;
  for (auto const& function : arguments.get<std::vector<bd::Function>>("branches")) {
    branches.emplace_back([function](pipeline::Stream const& input) {
      return bridge::from_sdk(function.call_as<bd::Stream>(bridge::to_sdk(input)));
    });
  }
  return branches;
}

pipeline::Stream choose_branch(bd::Arguments const& arguments) {
  auto const policy = arguments.get<std::string>("policy");
  if (policy != "once" && policy != "adaptive") {
    arguments.refuse("policy: expected adaptive or once, got \"" + policy + "\"");
  }
  Settings settings{.ratio_numerator = arguments.get<std::int64_t>("ratio_numerator"),
                    .ratio_denominator = arguments.get<std::int64_t>("ratio_denominator"),
                    .policy = policy == "once" ? Policy::once : Policy::adaptive,
                    .clock = read_clock(arguments)};
  if (arguments.has("elements_per_branch")) {
    settings.elements_per_branch = arguments.get<std::int64_t>("elements_per_branch");
  }
  return branch(bridge::from_sdk(arguments.get<bd::Stream>("input")), read_branches(arguments),
                settings);
}

pipeline::Stream choose_stream(bd::Arguments const& arguments) {
  std::vector<pipeline::Stream> inputs;
  for (auto const& input : arguments.get<std::vector<bd::Stream>>("inputs"))
    inputs.push_back(bridge::from_sdk(input));
  return stream(inputs, arguments.get<std::int64_t>("experiments"), read_clock(arguments));
}

void require_same(bd::Outcome const& outcome, pipeline::Stream const& expected) {
  constexpr std::int64_t max_elements = 2000;
  auto const wanted = collect(expected, {}, max_elements);
  auto const found =
      collect(bridge::from_sdk(outcome.result<bd::Stream>("output")), {}, max_elements);
  auto const first = std::ranges::mismatch(wanted, found).in1 - wanted.begin();
  outcome.require(wanted == found,
                  fmt::format("output: element {} is wrong, missing or extra", first));
}

bd::Stream random_stream(bd::Trial& trial) {
  constexpr std::int64_t lengths[] = {0, 25, 300};
  return bd::Stream::slice(trial.random().tensor<float>({lengths[trial.index() % 3], 2}));
}

void make_branch_trial(bd::Trial& trial) {
  bd::Function const batches = [](bd::Stream const& input) {
    return bridge::to_sdk(batch(bridge::from_sdk(input), 4));
  };
  trial.set("input", random_stream(trial))
      .set("branches", {batches, batches})
      .set("ratio_numerator", 4)
      .set("policy", trial.index() < 3 ? "adaptive" : "once");
}

bd::Op& finish(bd::Plugin& plugin, bd::Op& op, char const* name,
               pipeline::Stream (*choose)(bd::Arguments const&)) {
  plugin.add_impl(name, "reference", [choose](bd::Call& call) {
    call.set_output("output", bridge::to_sdk(choose(call)));
  });
  return op
      .argument("clock", bd::kind::function.optional(),
                "gives the time as an int64 of nanoseconds, for exact tests")
      .output("output", bd::kind::stream, "its cursors have the counter chosen_branch")
      .validate(choose);
}

void add_ops(bd::Plugin& plugin) {
  finish(plugin,
         plugin.add_op("branch", "Sends a stream through the fastest of several equal branches")
             .argument("input", bd::kind::stream, "read once; no element is lost or computed twice")
             .argument("branches", bd::kind::function.list(),
                       "from stream to stream, with the same results")
             .argument("ratio_numerator", bd::kind::integer,
                       "the inputs that a branch takes for ratio_denominator outputs", 1)
             .argument("ratio_denominator", bd::kind::integer, "see ratio_numerator", 1)
             .argument("elements_per_branch", bd::kind::integer.optional(),
                       "the outputs of a trial; 10 times ratio_denominator by default")
             .argument("policy", bd::kind::text, "adaptive keeps trying; once decides for good",
                       "adaptive"),
         "branch", choose_branch)
      .trials(6, make_branch_trial)
      .rule([](bd::Outcome const& outcome) {
        require_same(outcome,
                     read_branches(outcome)[0](bridge::from_sdk(outcome.get<bd::Stream>("input"))));
      });

  finish(plugin,
         plugin.add_op("stream", "Goes on with the fastest of several equal streams")
             .argument("inputs", bd::kind::stream.list(), "two or more, with the same elements")
             .argument("experiments", bd::kind::integer,
                       "the elements that are read from all of them", 10),
         "stream", choose_stream)
      .trials(3,
              [](bd::Trial& trial) { trial.set("inputs", std::vector(3, random_stream(trial))); })
      .rule([](bd::Outcome const& outcome) {
        require_same(outcome, bridge::from_sdk(outcome.get<std::vector<bd::Stream>>("inputs")[0]));
      });
}

}  // namespace
}  // namespace choose_fastest

BENCHDOCK_PLUGIN("choose_fastest", BENCHDOCK_VERSION, plugin) {
  plugin.set_doc("Times equal pipelines as they run, and goes on with the fastest");
  choose_fastest::add_ops(plugin);
  choose_fastest::add_cases(plugin);
}
