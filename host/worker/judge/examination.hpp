// The checks that have a worker of their own, since they may crash code that is not wrong.
#pragma once

#include "protocol/channel.hpp"
#include "worker/runtime/call.hpp"

namespace benchdock::host {

/// Runs the implementation between fences, and on inputs that the judge has made. Throws Error for
/// what it finds. The risky parts are announced as Phase::probing.
void examine(bd_call& timed, CaseTask const& task, SupervisorChannel& channel);

/// Does the job of a venturing worker, as far_inputs.hpp describes, and returns any warning.
std::optional<std::string> venture(bd_call& timed, CaseTask const& task);

}  // namespace benchdock::host
