// The truncated_normal plugin and its cases.
#include "common/compute/vector_target.hpp"
#include "truncated_normal/op.hpp"
#include "truncated_normal/workloads.hpp"

namespace truncated_normal {
namespace {

namespace bd = benchdock;

template <class T>
void measure_as(bd::State& state, Workload const& workload) {
  auto const rows = state.get<std::int64_t>("rows");
  auto const samples = state.get<std::int64_t>("samples");
  double const count = static_cast<double>(rows) * static_cast<double>(samples);
  state.need_memory((count + 4.0 * static_cast<double>(rows)) * sizeof(T));

  auto const given = make_rows<T>(workload, rows, state.seed());
  auto const column = [shape = bd::Shape(&rows, 1)](std::vector<T> const& values) {
    return bd::Tensor<T const>(values.data(), shape);
  };
  bd::OpCall call("truncated_normal.sample");
  call.set("shape", {rows, samples})
      .set("mean", column(given.mean))
      .set("stddev", column(given.stddev))
      .set("min", column(given.min))
      .set("max", column(given.max))
      .set("seed", state.seed())
      .set("dtype", bd::to_string(bd::dtype_of<T>()));
  state.set_items(count);
  state.set_bytes(count * sizeof(T));
  state.set_fact("cpu.vectors", compute::vector_target());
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
  for (auto const& workload : truncated_normal::workloads)
    truncated_normal::add_case(plugin, workload);
}
