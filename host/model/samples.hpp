// All that the workers of one instance have reported.
#pragma once

#include <map>

#include "model/results.hpp"
#include "model/series.hpp"
#include "model/slice.hpp"

namespace benchdock::host {

struct Samples {
  WorkerResult worker_result;  // the last worker's, or that of the first one that did not end well
  std::optional<Fault> fault;
  Series series;
  Named<std::vector<double>> counters;
  std::int64_t peak_memory_bytes = 0;
  std::optional<Slice> counted;  // from the worker that counts allocations
  std::vector<std::string> warnings;
  double wall_seconds = 0;
  double last_start_seconds = 0;  // from the latest worker's start to the end of its set-up

  // Over the timed slices.
  ClockKind clock = ClockKind::wall;
  Slice totals;
  double granted = 0;
  double slices = 0;
  double stalled_ns = 0;

  bool is_ok() const { return worker_result.status == Status::ok; }

  void add_slice(std::size_t round, Grant const& grant, Slice const& slice);
  void add_worker_result(WorkerResult worker);
  void fail(Status status, std::string message);
};

/// Whether threads or processes other than the measuring thread worked in the slice.
bool is_threaded(Slice const& slice);

}  // namespace benchdock::host
