// Writes to the console. Messages go to standard error, above a status line that can be redrawn,
// and results go to standard output.
#pragma once

#include <string>
#include <string_view>

namespace benchdock::host {

/// Returns whether the descriptor is a terminal that can redraw a line.
bool is_terminal(int descriptor);

/// Returns whether the results go to a terminal.
bool stdout_has_reader();

/// Returns whether standard output is a terminal and NO_COLOR is unset or empty.
bool stdout_wants_colour();

/// Replaces the status line at the bottom of the terminal. Empty text removes the line.
void show_status(std::string text);

/// Writes text above the status line, with its control codes made harmless.
void print_to_stderr(std::string_view text);
void print_warning(std::string_view text);
void print_error(std::string_view text);

/// Redirects this process's standard output to standard error, so that a plugin that runs
/// in-process cannot corrupt the report. Only print_to_stdout still reaches the real output.
void keep_stdout_for_results();

/// Opens /dev/null on any of descriptors 0 to 2 that is closed, so that a file that is opened later
/// cannot become a standard stream by accident.
void occupy_standard_descriptors();

/// Writes to the real standard output. Throws std::runtime_error if the write fails.
void print_to_stdout(std::string_view text);

}  // namespace benchdock::host
