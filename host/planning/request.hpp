// Turns the text of a front end's request into checked values.
#pragma once

#include "model/selection_request.hpp"
#include "planning/selection.hpp"

namespace benchdock::host {

/// Reads the request's manifests and values. Mistakes go to `diagnostics`, and the valid parts are
/// returned.
Selection read_selection(SelectionRequest const& request, Diagnostics& diagnostics,
                         ManifestSource const& source = manifest_on_disk);

/// Like read_selection, but throws a DiagnosticError that lists all the mistakes, if there are any.
Selection read_selection_or_throw(SelectionRequest const& request);

/// Returns the settings for work that belongs to no entry of a manifest, such as loading plugins.
Settings general_settings(Selection const& selection);

/// Returns the arguments for sbatch: first the manifest's `options`, then the `requested` options,
/// which therefore win.
std::vector<std::string> sbatch_options(SlurmOptions options, Named<std::string> const& requested,
                                        Diagnostics& diagnostics);

}  // namespace benchdock::host
