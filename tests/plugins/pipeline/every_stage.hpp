// One pipeline with every stage that has state, for the fixture and the fuzzer.
// Do not change it: tests/data/pipeline_v1.checkpoint was saved from it.
#pragma once

#include "choose_fastest/choose.hpp"
#include "common/pipeline/stages.hpp"
#include "resampling/resample.hpp"

inline pipeline::Stream every_stage() {
  using namespace pipeline;
  auto const class_of = elementwise<std::int64_t>({}, [](std::int64_t x) { return x & 3; });
  auto const not_seven = elementwise<std::int64_t>({}, [](std::int64_t x) { return x != 7; });
  auto const labels = parallel_map(filter(repeat(skip(range(40), 2), 9), not_seven), class_of, 3);
  auto const pairs = resampling::rejection_resample(
      labels, {.target = {4, 3, 2, 1}, .seed = 5, .mode = resampling::Mode::mixed});
  choose_fastest::Branch const regroup = [](Stream const& input) {
    return unbatch(batch(input, 3));
  };
  choose_fastest::Branch const read_ahead = [](Stream const& input) { return prefetch(input, 2); };
  auto const chosen = choose_fastest::branch(pairs, {regroup, read_ahead});
  auto const once = choose_fastest::branch(pairs, {read_ahead, regroup},
                                           {.policy = choose_fastest::Policy::once});
  return take(choose_fastest::stream({chosen, once}, 30), 100);
}
