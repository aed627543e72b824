// The small graphs that several tests build on.
#pragma once

#include "control_flow/executors/executor.hpp"
#include "control_flow/graph/builder.hpp"
#include "plugins/pipeline/elements.hpp"

namespace control_flow {

using pipeline::tensor;
using pipeline::type_of;
using pipeline::varies;
using std::int64_t;

inline Spec integers(std::size_t count) { return {count, type_of<int64_t>()}; }

inline Value number(Builder& b, int64_t value) { return b.constant(value); }

/// Whether the first value is below the bound.
inline GraphPtr first_below(Spec const& values, int64_t bound) {
  return trace(values,
               [&](Builder& b, Values const& v) { return Values{b.less(v[0], number(b, bound))}; });
}

/// Counts the first value up to the bound. `step` changes the others.
inline GraphPtr counted_loop(Spec const& values, int64_t bound,
                             std::function<void(Builder&, Values&)> const& step,
                             LoopSettings const& settings = {}) {
  auto const body = trace(values, [&](Builder& b, Values v) {
    step(b, v);
    v[0] = b.add(v[0], number(b, 1));
    return v;
  });
  return trace(values, [&](Builder& b, Values const& v) {
    return b.while_loop(first_below(values, bound), body, v, settings);
  });
}

inline GraphPtr giving(Tensor const& value, Spec const& parameters = {}) {
  return trace(parameters, [&](Builder& b, Values const&) { return Values{b.constant(value)}; });
}

}  // namespace control_flow
