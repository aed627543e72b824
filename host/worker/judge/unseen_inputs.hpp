// Follows the timed loop with calls on inputs that the implementation has never seen. Their answers
// are checked here, and the supervisor compares their cost with that of the timed calls.
#pragma once

#include "protocol/channel.hpp"
#include "worker/judge/call_costs.hpp"

namespace benchdock::host {

/// Larger arguments are neither copied nor saved, so they get no such calls.
inline constexpr std::size_t max_copied_bytes = std::size_t{256} << 20U;
/// Each tensor between fences takes up to three of the kernel's 65,530 mappings.
inline constexpr std::size_t max_copied_tensors = 4096;

/// Returns whether the arguments hold no stream or function, and are small enough.
bool can_copy_arguments(bd_call const& call);

/// The call has its own arguments again afterwards, and has run on them. Throws Error if an answer
/// is wrong, or is declined. The result is empty if no other input could be made.
std::vector<AuditedCall> try_unseen_inputs(bd_call& call, CallCosts& costs, AuditTask const& task,
                                           SupervisorChannel& channel);

}  // namespace benchdock::host
