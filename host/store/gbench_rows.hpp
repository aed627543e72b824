// Brings the rows of Google Benchmark's JSON, from any release, to the form of the newest.
#pragma once

#include <gbench_name.hpp>

#include "support/json.hpp"

namespace benchdock::host {

template <class T>
T member_or(Json const& object, char const* name, T value) {
  auto const found = object.find(name);
  if (found != object.end()) decode_at(*found, value, [&] { return name; });
  return value;
}

/// Gives `run_type`, `run_name` and `aggregate_name` to the aggregates of releases before 1.5,
/// which only their names tell from benchmarks.
void mark_old_aggregates(Json& rows);

/// Parses the name of a row's benchmark. The row's fields tell an option, such as Threads(4), from
/// an argument that is named like one.
detail::GbenchName parse_row_name(std::string const& name, Json const& row);

/// What the time of a benchmark with several threads is.
enum class ThreadedTime {
  latency,  // one thread's time for an iteration, from 1.9 on
  divided,  // that time divided by the number of threads
  unknown   // the file does not tell
};

ThreadedTime threaded_time_of(Json const& context, Json const& rows);

}  // namespace benchdock::host
