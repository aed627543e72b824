// Performs `benchdock call`: one call of an op on the user's own data.
#pragma once

#include "protocol/channel.hpp"

namespace benchdock::host {

/// Runs the op, and saves its outputs or returns them as JSON. Any error is in the reply, not
/// thrown.
CallReply perform_call(CallRequest const& request, SupervisorChannel& channel);

}  // namespace benchdock::host
