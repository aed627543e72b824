// Makes links from results, and picks those that were measured alike.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

/// Returns a link for each side that took turns with the baseline, and has other code than that.
/// A side that is no commit stands for one, and is known by the ids of its builds.
std::vector<Link> links_of(Results const& results);

/// Returns whether a change of this setting can change what a history finds.
bool bears_on_history(std::string_view setting);

/// Drops what was measured under other conditions than these. Returns a warning if that leaves some
/// commits without a link.
std::optional<std::string> keep_links_under(std::vector<Condition> const& conditions,
                                            std::vector<Link>& links);

/// Drops an instance from each link that saw it fail at a commit where a later link saw it work.
/// The fault may have been the machine's. Returns whether it has dropped any.
bool drop_refuted_failures(std::vector<Link>& links);

/// Drops each instance that failed at the commit, so that it is tried again.
void drop_failures_at(std::string const& commit, std::vector<Link>& links);

}  // namespace benchdock::host
