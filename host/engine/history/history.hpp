// Measures what a store lacks of a range of commits, and tells how the instances have moved.
#pragma once

#include <stop_token>

#include "engine/observer.hpp"
#include "engine/request.hpp"

namespace benchdock::host {

/// The request's sides are the first revision and the last. A shard takes a part of the commits. If
/// the budget runs out, the results are incomplete. Stopping and errors are as for `run`.
Results history(RunRequest request, Path const& store, Observer& observer,
                std::stop_token stop = {});

}  // namespace benchdock::host
