// The plugin's parts, and how its implementations read a call.
#pragma once

#include <benchdock/plugin.hpp>

#include "truncated_normal/request.hpp"

// Hidden, like the SDK's types.
#pragma GCC visibility push(hidden)
namespace truncated_normal {

/// The arguments of `sample`. The parameters' elements are not read, and may be on a device.
struct Job {
  std::vector<std::int64_t> shape;
  benchdock::DType dtype;
  Request request;

  explicit Job(benchdock::Arguments const& arguments);

  /// Calls `sampler(request, samples)` with the output as an array of floats or doubles.
  template <class Sampler>
  void run(benchdock::Call const& call, Sampler sampler) const {
    benchdock::visit_among<float, double>(dtype, [&](auto type) {
      sampler(request, call.output<decltype(type)>("samples", shape).data());
    });
  }
};

void add_op(benchdock::Plugin& plugin);
void add_trials(benchdock::Op& op);
void add_cuda(benchdock::Plugin& plugin);

}  // namespace truncated_normal
#pragma GCC visibility pop
