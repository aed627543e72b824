// The source of the metric `file_size`, which needs no worker.
#pragma once

#include "engine/work/work.hpp"
#include "sides/side.hpp"

namespace benchdock::host {

/// Adds up the code and the data of the instance's files, and of the libraries of its side that
/// those need. Symbols, debug information and layouts are left out.
void add_file_size(Subject const& subject, OwnLibraries const& libraries, Samples& samples);

}  // namespace benchdock::host
