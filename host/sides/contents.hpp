// Finds the plugins, programs and libraries of each side. It runs none of their code.
#pragma once

#include "builds/layouts/layout_store.hpp"
#include "model/selection_request.hpp"
#include "planning/selection.hpp"
#include "sides/side.hpp"

namespace benchdock::host {

/// Fills in the last members of each side, and returns warnings. `library_path` has the folders of
/// the workers' LD_LIBRARY_PATH. Throws InputError.
std::vector<std::string> find_contents(std::vector<Side>& sides, SelectionRequest const& request,
                                       Selection const& selection,
                                       std::vector<Path> const& library_path, LayoutStore& store);

}  // namespace benchdock::host
