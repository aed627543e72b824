// Finds the commits at which instances became slower or faster, or began to fail.
#pragma once

#include <stop_token>

#include "engine/observer.hpp"
#include "engine/request.hpp"

namespace benchdock::host {

/// The request's two sides are the old revision and the new one. The results compare those two, and
/// have the steps between them. Stopping and errors are as for `run`.
Results bisect(RunRequest request, Observer& observer, std::stop_token stop = {});

}  // namespace benchdock::host
