// Turns the text of a front end's request into checked values.
#pragma once

#include "model/selection_request.hpp"
#include "planning/selection.hpp"

namespace benchdock::host {

/// Returns the file of that name, or else the bundled manifest of that name. Throws InputError.
Path find_manifest(std::string const& word);

/// Mistakes in the manifests or in the request's values go to `diagnostics`, and the rest is kept.
Selection read_selection(SelectionRequest const& request, Diagnostics& diagnostics);

/// Does the same, but throws DiagnosticError with all the mistakes.
Selection read_sound_selection(SelectionRequest const& request);

/// Returns the settings for work that belongs to no entry of a manifest, such as loading plugins.
Settings general_settings(Selection const& selection);

/// Returns the options for sbatch: the manifest's `options`, and then the `requested` ones.
std::vector<std::string> sbatch_options(SlurmOptions options, Named<std::string> const& requested,
                                        Diagnostics& diagnostics);

}  // namespace benchdock::host
