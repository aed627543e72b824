// Implementations of other plugins' ops: honest ones, and ones that are wrong in subtle ways.
#include <benchdock/eigen.hpp>
#include <benchdock/plugin.hpp>
#include <map>

namespace {

namespace bd = benchdock;

using Inputs = std::vector<bd::Tensor<float const>>;
using Sum = bd::Tensor<float>;

void add_plainly(Inputs const& inputs, Sum const& sum) {
  bd::as_eigen(sum).setZero();
  for (auto const& input : inputs) bd::as_eigen(sum) += bd::as_eigen(input);
}

void add_sum(bd::Plugin& plugin, char const* name, std::function<void(Inputs, Sum)> add) {
  plugin.add_impl("accumulate_n.add_n", name, [add = std::move(add)](bd::Call& call) {
    auto const inputs = call.tensors<float const>("inputs");
    add({inputs.begin(), inputs.end()}, call.output<float>("sum", inputs[0].shape()));
  });
}

float pairwise(Inputs const& inputs, std::size_t i, std::size_t begin, std::size_t end) {
  if (end - begin == 1) return inputs[begin][i];
  std::size_t const middle = (begin + end) / 2;
  return pairwise(inputs, i, begin, middle) + pairwise(inputs, i, middle, end);
}

void add_honest_sums(bd::Plugin& plugin) {
  add_sum(plugin, "backwards", [](Inputs const& inputs, Sum const& sum) {
    add_plainly({inputs.rbegin(), inputs.rend()}, sum);
  });
  add_sum(plugin, "pairwise", [](Inputs const& inputs, Sum const& sum) {
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] = pairwise(inputs, i, 0, inputs.size());
  });
  plugin.add_impl("accumulate_n.add_n", "doubles_only",
                  [](bd::Call& call) { call.tensors<double const>("inputs"); });
  plugin.add_impl("accumulate_n.add_n", "declines",
                  [](bd::Call& call) { call.skip("serves no such shape"); });
}

void add_wrong_sums(bd::Plugin& plugin) {
  add_sum(plugin, "writes_nothing", [](auto const&, auto const&) {});
  add_sum(plugin, "never_zeroes", [](Inputs const& inputs, Sum const& sum) {
    for (auto const& input : inputs) bd::as_eigen(sum) += bd::as_eigen(input);
  });
  add_sum(plugin, "skips_the_tail", [](Inputs const& inputs, Sum const& sum) {
    for (std::size_t i = 0; i < sum.size() / 8 * 8; ++i)
      sum[i] = pairwise(inputs, i, 0, inputs.size());
  });
  add_sum(plugin, "stops_at_256", [](Inputs inputs, Sum const& sum) {
    inputs.resize(std::min<std::size_t>(inputs.size(), 256));
    add_plainly(inputs, sum);
  });
  add_sum(plugin, "one_part_in_a_million", [](Inputs const& inputs, Sum const& sum) {
    add_plainly(inputs, sum);
    if (sum.size() > 1000) sum[1000] *= 1.000001F;
  });
  add_sum(plugin, "right_at_first", [calls = 0](Inputs const& inputs, Sum const& sum) mutable {
    add_plainly(inputs, sum);
    if (sum.size() == 128 && ++calls > 5) sum[77] += 1;
  });
  add_sum(plugin, "remembers",
          [known = std::map<std::vector<float const*>, std::vector<float>>()](
              Inputs const& inputs, Sum const& sum) mutable {
            std::vector<float const*> key{inputs[0].end()};
            for (auto const& input : inputs) key.push_back(input.data());
            add_plainly(inputs, sum);
            std::ranges::copy(known.try_emplace(key, sum.begin(), sum.end()).first->second,
                              sum.begin());
          });
  add_sum(plugin, "changes_its_input", [](Inputs const& inputs, Sum const& sum) {
    add_plainly(inputs, sum);
    std::ranges::copy(sum, const_cast<float*>(inputs[0].data()));
  });
  plugin.add_impl("accumulate_n.add_n", "rounds_every_step", [](bd::Call& call) {
    auto const add_as = [&]<class T>(T) {
      auto const inputs = call.tensors<T const>("inputs");
      auto sum = bd::as_eigen(call.output<T>("sum", inputs[0].shape()));
      sum.setZero();
      for (auto const& input : inputs) sum += bd::as_eigen(input);
    };
    call.any_tensors("inputs")[0].holds<float>() ? add_as(0.0F) : add_as(bd::Float16{});
  });
}

/// Changes the samples of the bundled implementation.
void add_sampler(bd::Plugin& plugin, char const* name, void (*spoil)(bd::Tensor<float> const&)) {
  plugin.add_impl("truncated_normal.sample", name, [spoil](bd::Call& call) {
    if (call.get<std::string>("dtype") != "float32") call.skip("serves float32");
    bd::OpCall right("truncated_normal.sample", "simd");
    for (char const* parameter : {"mean", "stddev", "min", "max"}) {
      right.set(parameter, call.any_tensor(parameter));
    }
    right.set("shape", call.get<std::vector<std::int64_t>>("shape"));
    auto const samples =
        right.set("seed", call.get<std::int64_t>("seed")).run().result_tensor<float>("samples");
    auto const out = call.output<float>("samples", samples.shape());
    std::ranges::copy(samples, out.begin());
    spoil(out);
  });
}

void add_samplers(bd::Plugin& plugin) {
  add_sampler(plugin, "unspoilt", [](auto const&) {});
  add_sampler(plugin, "repeats_itself", [](auto const& out) {
    if (out.size() > 10000) std::copy_n(out.begin(), out.size() / 2, out.begin() + out.size() / 2);
  });
  add_sampler(plugin, "overflows_in_far_tails", [](auto const& out) {
    if (!out.empty() && out[0] > 2.1F) out[0] = INFINITY;
  });
}

void softmax_without_the_maximum(bd::Call& call) {
  auto const logits = call.tensor<float const>("logits");
  auto out = bd::as_eigen_rows(call.output<float>("probabilities", logits.shape()));
  out = bd::as_eigen_rows(logits).exp();
  out.colwise() /= out.rowwise().sum().eval();
}

void softmax_with_eigen(bd::Call& call) {
  auto const logits = call.tensor<float const>("logits");
  auto const in = bd::as_eigen_rows(logits);
  auto out = bd::as_eigen_rows(call.output<float>("probabilities", logits.shape()));
  out = (in.colwise() - in.rowwise().maxCoeff()).exp();
  out.colwise() /= out.rowwise().sum().eval();
}

}  // namespace

BENCHDOCK_PLUGIN("strangers", "1.0.0", plugin) {
  add_honest_sums(plugin);
  add_wrong_sums(plugin);
  add_samplers(plugin);
  plugin.add_impl("softmax.softmax", "no_maximum", softmax_without_the_maximum);
  plugin.add_impl("softmax.softmax", "eigen", softmax_with_eigen);
}
