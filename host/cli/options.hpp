// The flags that several commands share, as values.
#pragma once

#include "cli/command.hpp"
#include "planning/selection.hpp"
#include "report/report.hpp"

namespace benchdock::host {

/// Reads the manifests too. What is wrong in them or in a flag goes to `problems`.
Selection read_selection(Invocation const& invocation, std::vector<std::string> const& manifests,
                         Diagnostics& diagnostics);

/// For what belongs to no entry, such as loading plugins.
Settings general_settings(Selection const& selection);

Format read_format(Invocation const& invocation);

/// Throws InputError, saying that `expected` was, unless there are that many words.
void require_words(Invocation const& invocation, std::size_t min_count, std::size_t max_count,
                   std::string const& expected);

/// Throws InputError if --out is that file, which the command reads.
void require_out_is_not_input(Invocation const& invocation, Path const& input);

/// To standard output, in colour where that is wanted.
void print_report(std::span<Results const> runs, Format format);

}  // namespace benchdock::host
