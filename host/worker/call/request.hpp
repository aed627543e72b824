// Performs `benchdock call`: one call of an op on the user's own data.
#pragma once

#include "protocol/channel.hpp"

namespace benchdock::host {

/// Does not throw: the reply carries any error.
CallReply perform_call(CallRequest const& request, SupervisorChannel& channel);

}  // namespace benchdock::host
