// Builds the workloads. Their costs are real work, so that they scale with the machine.
#include "choose_fastest/workloads.hpp"

#include "common/pipeline/stages.hpp"

namespace choose_fastest {
namespace {

using namespace pipeline;

/// Works for about 1 us for each unit, on a chain of multiplications that the compiler must keep.
void work(std::int64_t units) {
  std::uint64_t state = 1;
  for (std::int64_t step = 0; step < units * 1000; ++step) {
    state *= state | 3U;
    asm volatile("" : "+r"(state));
  }
}

/// Returns a branch that passes each element x through, after `units(x)` of work.
template <class Units>
Branch working(Units units) {
  auto const function =
      elementwise<std::int64_t>({}, [units](std::int64_t x) { return work(units(x)), x; });
  return [function](Stream const& input) { return map(input, function); };
}

FunctionPtr add_one(Axes const& shape) {
  return elementwise<std::int64_t>(shape, [](std::int64_t x) { return x + 1; });
}

}  // namespace

Workload map_batch() {
  return {repeat(range(1'000'000)),
          {[f = add_one({})](Stream const& input) { return batch(map(input, f), 100); },
           [f = add_one({varies})](Stream const& input) { return map(batch(input, 100), f); }},
          {.ratio_numerator = 100}};
}

Workload skew(std::int64_t slow_branch, std::int64_t slowdown) {
  Workload workload{working([](std::int64_t x) { return x == 0 ? 500 : 0; })(range(INT64_MAX))};
  for (std::int64_t i = 0; i < 2; ++i) {
    workload.branches.push_back(
        working([units = i == slow_branch ? slowdown : 1](std::int64_t) { return units; }));
  }
  return workload;
}

Workload drift(std::int64_t turn, std::int64_t slowdown) {
  Workload workload{range(INT64_MAX)};
  for (bool const starts_fast : {true, false}) {
    workload.branches.push_back(
        working([=](std::int64_t x) { return (x < turn) == starts_fast ? 1 : slowdown; }));
  }
  return workload;
}

}  // namespace choose_fastest
