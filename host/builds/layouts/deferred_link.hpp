// Lets a link, deep within one of benchdock's builds, put off its layouts until something is to be
// measured, or tell that it could not.
#pragma once

#include "builds/build_folder.hpp"
#include "builds/layouts/bundle.hpp"
#include "builds/layouts/link_command.hpp"
#include "builds/making/build_log.hpp"

namespace benchdock::host {

/// Returns the variables that have the build's links defer their layouts.
Environment expect_links(BuildFolder const& folder);

/// Returns an empty folder for the link of that file, or nothing outside such a build.
std::optional<Path> folder_to_defer_in(Path const& output);

/// Keeps the command in that folder, with copies of its inputs, which the build may yet remove.
void defer_link(LinkCommand const& command, Path const& folder);

/// Does nothing outside such a build.
void report_lost_layouts(std::string const& cause);
/// Returns the cause that was reported last, if there is one.
std::optional<std::string> lost_layouts(BuildFolder const& folder);

/// Returns the sweep of a deferred link that starts at layout `first`. It is linked unless an
/// earlier command has done so. Throws InputError or Stopped.
FileLayouts link_sweep(FileLayouts const& file, Path const& folder, std::size_t first,
                       BuildEvents const& events);

/// Does the work of link_sweep, in a process whose folder and variables it may change.
void link_in_own_process(Path const& folder, std::size_t first, std::size_t count);

}  // namespace benchdock::host
