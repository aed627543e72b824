// A store is a folder with a results file for each link. A file is never changed once its command
// has ended, and its name is new, so the stores of any two jobs can be joined by copying.
#pragma once

#include "model/results.hpp"
#include "support/files.hpp"

namespace benchdock::host {

/// Returns the link of a file that a history wrote, and nothing for any other results. Throws
/// InputError.
std::optional<Link> read_link(Path const& file);

/// Returns the links in a store. What cannot be used gets a warning. Throws InputError.
std::vector<Link> read_store(Path const& folder, std::vector<std::string>& warnings);

/// Seals the files that killed commands have left with their journals.
void seal_abandoned_links(Path const& folder);

Path new_link_file(Path const& folder, Revision const& from, Revision const& to, Attempt attempt);

/// Adds the summary to the file that has these results, and returns their link.
Link seal_link(Path const& file, Results results);

}  // namespace benchdock::host
