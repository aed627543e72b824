// Samples the stacks of a worker while its work is timed.
//
// The sampler runs outside the worker, as a debugger does. So it takes no lock there and sends no
// signal, and it serves programs and commands as well as plugins.
#pragma once

#include <thread>

#include "profiler/unwinder.hpp"

namespace benchdock::host {

struct SamplingTarget {
  pid_t worker = 0;
  std::uint64_t timer_address = 0;  // see Traits
  bool includes_worker = true;      // false if only its children do the work
};

struct RawProfile {
  std::vector<std::string> files;
  std::map<CallStack, double> seconds;  // of a thread, in each stack
  double wall_seconds = 0;              // the timed time that the samples stand for
  std::int64_t samples = 0;
};

class Sampler {
 public:
  /// Starts sampling, on a thread of its own. Throws std::runtime_error if that is not allowed.
  Sampler(SamplingTarget const& target, std::uint64_t seed);

  RawProfile finish();

 private:
  RawProfile profile_;
  std::jthread thread_;
};

}  // namespace benchdock::host
