// The command lines with which benchdock starts itself during a build. They are not for users.
#pragma once

#include <optional>

#include "builds/build_folder.hpp"
#include "builds/command_words.hpp"

namespace benchdock::host {

/// Each returns the start of a command line, which the command to run must follow. They lead to
/// run_wrapped, screen_preprocessor and run_build_command.
Words wrapper_command(Path const& settings_file);
Words screen_command();
Words watch_command(BuildFolder const& folder, bool is_watched, Words const& ignored);

/// Returns the command that runs link_in_own_process.
Words layouts_command(Path const& deferred_link, std::size_t first, std::size_t count);

/// If the program's arguments are from one of those, runs it and returns its exit code.
std::optional<int> run_internal_command(Words const& arguments);

}  // namespace benchdock::host
