// The checks that have a worker of their own, since they may crash code that is not wrong.
#pragma once

#include "protocol/channel.hpp"
#include "worker/runtime/call.hpp"

namespace benchdock::host {

/// Runs the timed call and the trials between fences, the timed shapes on other values, and all
/// with planted elements. Throws Error for what it finds. The risky part is announced as
/// Phase::probing.
void examine(bd_call& timed, CaseTask const& task, SupervisorChannel& channel);

}  // namespace benchdock::host
