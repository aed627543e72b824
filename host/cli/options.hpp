// Turns the flags that several commands share into values for the engine.
#pragma once

#include "cli/command.hpp"
#include "model/selection_request.hpp"
#include "model/settings.hpp"
#include "report/report.hpp"

namespace benchdock::host {

SelectionRequest selection_request(Invocation const& invocation);

/// Turns each positional argument that names an executable into a --program.
Invocation with_executables_as_programs(Invocation invocation);

/// Reads the value of a flag that takes a whole number. Throws DiagnosticError.
std::int64_t read_count_flag(std::string const& flag, std::string const& text,
                             std::int64_t min_value, std::int64_t max_value);

Format read_format(Invocation const& invocation);

/// Throws InputError unless the number of positional arguments is between `min_count` and
/// `max_count`. `expected` describes the arguments for the error message.
void require_words(Invocation const& invocation, std::size_t min_count, std::size_t max_count,
                   std::string const& expected);

/// Prints the report to standard output, in colour if stdout_wants_colour() allows. A table on a
/// terminal gets a legend.
void print_report(std::span<Results const> runs, Format format);

/// Returns the file that --export names, once it is known that it can be written.
std::optional<Path> read_export(Invocation const& invocation);

}  // namespace benchdock::host
