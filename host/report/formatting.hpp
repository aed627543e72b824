// Formats results as text, so that every output format words them alike. The text is not escaped:
// each writer escapes it for its own format.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// Returns a time such as "5.12 ms ± 0.6%". Returns the status instead if the result has no time,
/// and "-" if `result` is null.
std::string format_result_time(Result const* result);

/// Returns the status with its message, such as "wrong: the keys end up in order".
std::string format_status(Result const& result);

/// Returns a verdict such as "1.18x slower [1.17, 1.19]", "same [0.998, 1.003]" or "removed". For a
/// change, a ratio below 1 is inverted, as in "2.00x faster".
std::string format_verdict(Comparison const& comparison);

/// Returns a ratio such as "1.18x [1.17, 1.19]".
std::string format_factor(Interval const& ratio);

/// Returns format_verdict's text, followed by "unpaired" if the sides did not take turns, and by
/// the first line of the comparison's message.
std::string format_full_verdict(Comparison const& comparison);

/// Returns lines that give a failure's phase, output and backtrace, and the command to repeat it.
std::vector<std::string> fault_lines(Result const& result);

/// Returns the instance's id, followed in a comparison by its side in parentheses.
std::string full_name(Result const& result);
std::string full_name(std::string const& id, std::string const& side);

/// Returns the result's parameters as text. If the id has a suffix such as "@threads:2", that is
/// added as a parameter named "@". If separate cases are ranked, the case comes first, as
/// `ranked_cases`.
Named<std::string> coordinates(Result const& result);

/// Returns a command's user time, system time and peak memory, or an empty string for other
/// results.
std::string format_usage(Result const& result);

/// Returns the run's date, label, machine name and processor, separated by commas.
std::string format_run_title(Context const& context);

/// Returns the machine on which the result was measured.
Context const& machine_of(Results const& run, Result const& result);

/// Returns the run's warnings, adding one about drift if any comparison is unpaired.
std::vector<std::string> run_warnings(Results const& run);

}  // namespace benchdock::host
