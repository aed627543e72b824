// Writes the winners in a form that a library can use.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// Throws InputError unless the file is named like JSON or like a C++ header.
void require_export_name(Path const& file);

/// Returns the contents for that file, whose name also gives a header its namespace. Throws
/// InputError if the run is not complete, or if some group has no winner.
std::string render_export(Results const& run, Path const& file);

}  // namespace benchdock::host
