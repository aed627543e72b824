// Words causes, profiles, latencies and sweeps, so that every format tells them alike. The text is
// not escaped.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// One function under a row of a table.
struct FunctionLine {
  std::string amount;    // such as "+212 ns [190, 231]", or "41%"
  std::string function;  // shortened if it is long
  std::string place;     // a source line, or else a library
  std::string note;
};

/// Returns the largest causes, or one line that says why there are none.
std::vector<FunctionLine> cause_lines(std::vector<Cause> const& causes);
/// Returns the functions with the most time of their own.
std::vector<FunctionLine> profile_lines(Profile const& profile);
std::string as_text(FunctionLine const& line);

/// Returns text such as "median 1.20 us, p99 3.41 us, worst 812 us".
std::string format_latency(Latency const& latency);

/// Maps a title such as "sorting/sort along size" to sentences on how its times grow.
Named<std::vector<std::string>> sweep_notes(Results const& run);

/// Leaves out the arguments of templates, if the name is long, and then cuts it.
std::string short_name(std::string const& name);

}  // namespace benchdock::host
