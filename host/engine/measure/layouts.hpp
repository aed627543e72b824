// Chooses the code layouts that an instance is measured over, and the files of each.
#pragma once

#include "builds/layouts/layout_store.hpp"
#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Returns how many layouts the instance's rounds go through, and whether any of its code stays
/// put.
LayoutUse layout_use_of(Instance const& instance, Settings const& settings,
                        Launcher const& launcher);

/// Returns the instance's side, changed so that its workers load that layout of each file.
Side side_in_layout(Instance const& instance, std::size_t layout, Launcher const& launcher);

}  // namespace benchdock::host
