// How results are put into words, the same in every format. Nothing here is escaped yet.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// "5.12 ms ± 0.6%"; or the status, where there is no time; or "-", where there is no result.
std::string format_result_time(Result const* result);

/// Such as "wrong: the keys end up in order".
std::string format_status(Result const& result);

/// Such as "1.18x slower [1.17, 1.19]", "same [0.998, 1.003]" or "removed". A speed-up is given as
/// baseline over candidate, and so is its interval.
std::string format_verdict(Comparison const& comparison);

/// The same, then whether it is unpaired, and the first line of its message.
std::string format_full_verdict(Comparison const& comparison);

/// A failure's phase, output, backtrace and command to repeat it, a line each.
std::vector<std::string> fault_lines(Result const& result);

/// The id, and in `compare` the side.
std::string full_name(Result const& result);
std::string full_name(std::string const& id, std::string const& side);

/// The name that an instance has under Google Benchmark, or else its id.
std::string lasting_name(Result const& result);

/// The parameters, and under "@" the settings that the id ends with.
Named<std::string> coordinates(Result const& result);

/// The date, the label, the host and the processor.
std::string format_run_title(Context const& context);

/// The machine on which the result was measured.
Context const& machine_of(Results const& run, Result const& result);

/// The run's own warnings, and one if any comparison is unpaired.
std::vector<std::string> run_warnings(Results const& run);

}  // namespace benchdock::host
