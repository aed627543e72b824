// Declares the plugin's registration functions, and the Job that parses a call of `sample`.
#pragma once

#include <benchdock/plugin.hpp>

#include "truncated_normal/request.hpp"

// Job holds SDK types, which have hidden visibility, so it must be hidden too.
#pragma GCC visibility push(hidden)
namespace truncated_normal {

/// The parsed arguments of `sample`. Parsing does not read the parameters' elements, which may be
/// on a device.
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
