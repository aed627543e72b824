// The vectorised sampler beside its baselines. Every variant fills a million floats, so that any
// two can take turns and be compared.
#include <benchdock/plugin.hpp>
#include <bit>
#include <random>

#include "common/compute/philox_fill.hpp"
#include "common/compute/vector_target.hpp"
#include "truncated_normal/sample.hpp"
#include "truncated_normal/workloads.hpp"

namespace truncated_normal {
namespace {

namespace bd = benchdock;

constexpr std::int64_t count = 1000000;
constexpr std::string_view avx2 = "_avx2";

void measure_philox(bd::State& state, bd::Array<float> const& out) {
  state.measure([&] { compute::philox_fill(state.seed(), 0, 0, count / 4, out.data()); });
  auto const last = philox::block(state.seed(), count / 4 - 1);
  state.require(std::bit_cast<std::uint32_t>(out[count - 1]) == last.words[3],
                "the bits are Philox's");
}

void fill_by_rejection(std::mt19937& engine, bd::Array<float> const& out) {
  std::normal_distribution<float> normal;
  for (float& sample : out) {
    do sample = normal(engine);
    while (std::abs(sample) > 2);
  }
}

void measure_work(bd::State& state) {
  auto work = state.get<std::string>("work");
  if (work.ends_with(avx2)) {
    work.resize(work.size() - avx2.size());
    compute::avoid_avx512();
  }
  bd::Array<float> const out({count});
  state.set_items(count);
  if (work == "philox") return measure_philox(state, out);

  bool const is_two_sd = work == "std_loop" || work == "two_threads";
  auto const& workload =
      *std::ranges::find(workloads, is_two_sd ? "two_sd" : work, &Workload::name);
  auto const rows = make_rows<float>(workload, workload.rows, state.seed());
  auto const each = [](auto const& values) {
    return Parameter{values.data(), Parameter::Type::float32, 1};
  };
  Request const request{workload.rows,
                        workload.samples,
                        {each(rows.mean), each(rows.stddev), each(rows.min), each(rows.max)},
                        state.seed()};
  if (work == "std_loop") {
    state.measure(
        [&, engine = std::mt19937(state.seed())]() mutable { fill_by_rejection(engine, out); });
  } else {
    int const threads = work == "two_threads" ? 2 : 1;
    state.measure([&] { sample_simd(request, out.data(), threads); });
  }
  auto const failure = check_goodness_of_fit(request, out.data());
  state.require(failure.empty(), failure);
}

}  // namespace
}  // namespace truncated_normal

BENCHDOCK_PLUGIN("truncated_normal_limits", "1.0.0", plugin) {
  std::vector<std::string> works{"philox",       "std_loop",    "two_threads",     "philox_avx2",
                                 "general_avx2", "two_sd_avx2", "per_element_avx2"};
  for (auto const& workload : truncated_normal::workloads) works.emplace_back(workload.name);
  plugin.add_case("million", "Fills a million floats", truncated_normal::measure_work)
      .param("against", {"any"}, "only tells one comparison's instances from another's")
      .open()
      .variants("work", works,
                "a case on one thread; or Philox alone, or two_sd by <random> or on two threads; "
                "_avx2 leaves AVX-512 unused");
}
