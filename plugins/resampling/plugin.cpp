// Registers the op rejection_resample.
#include "common/bridge/bridge.hpp"
#include "resampling/registration.hpp"

namespace bd = benchdock;

namespace resampling {
namespace {

std::vector<double> read_weights(bd::Arguments const& arguments, char const* name) {
  auto const tensor = arguments.any_tensor(name);
  if (tensor.shape().size() != 1) {
    arguments.refuse(fmt::format("{}: expected one weight for each class, got {}", name,
                                 bd::describe_type(tensor.dtype(), tensor.shape())));
  }
  std::vector<double> weights;
  bd::visit_dtype(tensor.dtype(), [&]<class T>(T) {
    for (T const weight : tensor.as<T const>())
      weights.push_back(static_cast<double>(bd::widen(weight)));
  });
  return weights;
}

bd::Stream resample(bd::Arguments const& arguments) {
  auto const input = bridge::from_sdk(arguments.get<bd::Stream>("input"));
  std::vector<std::string> names{"classes"};
  for (std::size_t i = 0; i < input.width(); ++i) {
    names.push_back(input.width() == 1 ? "elements" : fmt::format("elements.{}", i));
  }
  return bridge::to_sdk(rejection_resample(input, read_settings(arguments)), names);
}

}  // namespace

Settings read_settings(bd::Arguments const& arguments) {
  auto const mode = arguments.get<std::string>("mode");
  if (mode != "single" && mode != "mixed") {
    arguments.refuse("mode: expected single or mixed, got \"" + mode + "\"");
  }
  Settings settings{.target = read_weights(arguments, "target"),
                    .seed = static_cast<std::uint64_t>(arguments.get<std::int64_t>("seed")),
                    .mode = mode == "single" ? Mode::single : Mode::mixed,
                    .max_rejections = arguments.get<std::int64_t>("max_rejections")};
  if (arguments.has("initial")) settings.initial = read_weights(arguments, "initial");
  if (arguments.has("class_of")) {
    settings.class_of = bridge::from_sdk(arguments.get<bd::Function>("class_of"), "class_of");
  }
  return settings;
}

}  // namespace resampling

BENCHDOCK_PLUGIN("resampling", BENCHDOCK_VERSION, plugin) {
  plugin.set_doc("Rebalances the classes of a stream by rejection");
  resampling::add_check(
      plugin
          .add_op("rejection_resample",
                  "Drops elements so that the classes have the shares of target")
          .argument("input", bd::kind::stream,
                    "without class_of, each element's first part is its class")
          .argument("target", bd::kind::tensor, "a weight for each class; they need not sum to 1")
          .argument("initial", bd::kind::tensor.optional(),
                    "the input's weights; else estimated while reading")
          .argument("class_of", bd::kind::function.optional(),
                    "from an element's parts to an integer scalar")
          .argument("seed", bd::kind::integer, "picks the random numbers", 0)
          .argument(
              "mode", bd::kind::text,
              "single keeps order and repeats nothing; mixed rejects less, and opens input twice",
              "single")
          .argument("max_rejections", bd::kind::integer, "more rejections in a row are an error",
                    resampling::default_max_rejections)
          .output(
              "pairs", bd::kind::stream,
              "with the parts classes (int64) and elements, or elements.0, elements.1 and so on")
          .validate(resampling::resample));
  plugin.add_impl("rejection_resample", "reference",
                  [](bd::Call& call) { call.set_output("pairs", resampling::resample(call)); });
  resampling::add_cases(plugin);
}
