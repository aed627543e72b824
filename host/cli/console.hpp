// Standard error, where one line at the bottom may be redrawn; and standard output.
#pragma once

#include <string>
#include <string_view>

namespace benchdock::host {

/// Whether the descriptor is a terminal that can redraw a line.
bool is_terminal(int descriptor);

/// The same for standard output, unless NO_COLOR is set.
bool stdout_wants_colour();

/// Replaces the line at the bottom. Empty text removes it.
void show_status(std::string text);

/// Writes above the status, with control codes made harmless.
void print_to_stderr(std::string_view text);
void print_warning(std::string_view text);
void print_error(std::string_view text);

/// From now on, what code in this process prints to standard output goes to standard error, and
/// only print_to_stdout reaches the real one.
void keep_stdout_for_results();

/// If one was closed at the start, the next file that is opened must not take its place.
void occupy_standard_descriptors();

/// Throws if it cannot be written.
void print_to_stdout(std::string_view text);

}  // namespace benchdock::host
