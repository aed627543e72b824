// Loads the plugins of a folder so that one that fails, or takes another's name, harms no other.
#pragma once

#include "model/selection_request.hpp"
#include "planning/catalog/catalog.hpp"

namespace benchdock::host {

/// Returns the names of the plugins that were loaded. The catalog records each of the others as a
/// rejected implementation. `senior` are plugins that win any clash of names.
std::vector<std::string> admit_candidates(std::vector<Candidate> const& candidates,
                                          std::vector<std::string> const& senior, Catalog& catalog);

}  // namespace benchdock::host
