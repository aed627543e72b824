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

/// Records in `use` if a worker loaded a file as it was linked, although it has layouts. That
/// happens to a library that is named by its whole path, or opened with dlopen.
void note_unswept_files(std::vector<LoadedFile> const& files, LayoutStore& store, LayoutUse& use);

/// Returns the instance's side, changed so that its workers load that layout of each file.
WorkerSetup setup_in_layout(Instance const& instance, std::size_t layout, Launcher const& launcher);

/// These link layouts that builds have deferred: the first `count` of an instance's files, or all
/// that the groups may come to need. They throw Stopped or InputError.
void link_layouts_of(Instance const& instance, std::size_t count, Launcher const& launcher);
void link_all_layouts(std::vector<Group const*> const& groups, Launcher const& launcher);

}  // namespace benchdock::host
