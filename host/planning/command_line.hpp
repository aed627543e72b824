// Turns the text of a command into the words that run it. A parameter's value is put in only after
// the text has been taken apart, so it can never become syntax.
#pragma once

#include "model/placeholders.hpp"

namespace benchdock::host {

/// Splits the text as a shell would, by its spaces, quotes and backslashes, but expands nothing.
/// Throws InputError if a quote is not closed or there is no word.
std::vector<std::string> split_command(std::string_view text);

/// Splits text wherever a file's name is unlikely to go on.
std::vector<std::string> loose_words(std::string text);

/// Returns the first word that only a shell would understand, such as | or >, or an empty string.
std::string find_shell_operator(std::string_view text);

/// Returns the words that run the text, with or without a shell. A shell's script refers to the
/// variables of shell_variables. Throws InputError.
std::vector<std::string> command_words(std::string_view text, Params const& params, bool uses_shell,
                                       bool checks_pipelines = false);

/// Returns whether a shell would find a pipeline in it. With `checks_pipelines`, such a command
/// fails if any of its parts does.
bool has_pipeline(std::string_view script);

/// Returns whether its first word is one such as LC_ALL=C, which only a shell understands.
bool starts_with_assignment(std::string_view text);
Named<std::string> shell_variables(Params const& params);

}  // namespace benchdock::host
