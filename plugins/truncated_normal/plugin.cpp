// The truncated_normal plugin and its cases.
#include <limits>

#include "truncated_normal/op.hpp"

namespace truncated_normal {
namespace {

namespace bd = benchdock;

constexpr double inf = std::numeric_limits<double>::infinity();

struct Workload {
  char const* name;
  char const* doc;
  std::int64_t rows;
  std::int64_t samples;
  Distribution from;  // Each row's numbers are uniform between these two.
  Distribution to;
};

constexpr Workload workloads[] = {
    {"general",
     "A lower bound in [0, 1) for each row, up to 5",
     1000,
     1000,
     {0, 1, 0, 5},
     {0, 1, 1, 5}},
    {"two_sd", "Within two standard deviations", 10000, 100, {0, 1, -2, 2}, {0, 1, -2, 2}},
    {"one_tail", "Beyond two standard deviations", 10000, 100, {0, 1, 2, inf}, {0, 1, 2, inf}},
    {"narrow", "Within one standard deviation", 10000, 100, {0, 1, -1, 1}, {0, 1, -1, 1}},
    {"far_tail", "Beyond 40 standard deviations", 10000, 100, {0, 1, 40, inf}, {0, 1, 40, inf}},
    {"per_element",
     "Other bounds for every sample: from [-3, 1) up to [1.25, 5)",
     1000000,
     1,
     {0, 1, -3, 1.25},
     {0, 1, 1, 5}},
};

template <class T>
void measure_as(bd::State& state, Workload const& workload) {
  auto const rows = state.get<std::int64_t>("rows");
  auto const samples = state.get<std::int64_t>("samples");
  double const count = static_cast<double>(rows) * static_cast<double>(samples);
  state.need_memory((count + 4.0 * static_cast<double>(rows)) * sizeof(T));

  bd::Random random(state.seed());
  auto const column = [&](double Distribution::* field) {
    double const from = workload.from.*field;
    bd::Array<T> values({rows});
    for (T& value : values) {
      value = static_cast<T>(from == inf ? from : random.uniform(from, workload.to.*field));
    }
    return values;
  };
  BasicDistribution<bd::Array<T>> const given{
      column(&Distribution::mean), column(&Distribution::stddev), column(&Distribution::min),
      column(&Distribution::max)};

  bd::OpCall call("truncated_normal.sample");
  call.set("shape", {rows, samples})
      .set("mean", given.mean)
      .set("stddev", given.stddev)
      .set("min", given.min)
      .set("max", given.max)
      .set("seed", state.seed())
      .set("dtype", bd::to_string(bd::dtype_of<T>()));
  state.set_items(count);
  state.set_bytes(count * sizeof(T));
  state.measure(call);
}

void add_case(bd::Plugin& plugin, Workload const& workload) {
  auto const measure = [&workload](bd::State& state) {
    bool const single = state.get<std::string>("dtype") == "float32";
    (single ? measure_as<float> : measure_as<double>)(state, workload);
  };
  plugin.add_case(workload.name, workload.doc, measure)
      .param("rows", {workload.rows}, "each has its own four parameters")
      .bounds(0)
      .param("samples", {workload.samples}, "in each row")
      .bounds(0)
      .param("dtype", {"float32"}, "of the parameters and the samples")
      .also({"float64"})
      .implementations("truncated_normal.sample");
}

}  // namespace
}  // namespace truncated_normal

BENCHDOCK_PLUGIN("truncated_normal", BENCHDOCK_VERSION, plugin) {
  plugin.set_doc("Samples of truncated normal distributions, right for any interval");
  truncated_normal::add_op(plugin);
#ifdef BENCHDOCK_WITH_CUDA
  truncated_normal::add_cuda(plugin);
#endif
  for (auto const& workload : truncated_normal::workloads) add_case(plugin, workload);
}
