// Applies an op's rule, and shares a slow reference's answers among the workers of a group.
#pragma once

#include "worker/runtime/call.hpp"

namespace benchdock::host {

/// Judges a call's outputs by its op's rule, and throws Error if they fail. If `answers` is not
/// empty, calls that the rule makes of a reference go through that folder.
void verify(bd_call& call, Path const& answers);

/// Runs a call of a reference, or takes its outputs from the folder if a worker has left them
/// there.
void run_reference(bd_call& call, Path const& answers);

/// Implements bd_host.run_call.
void run_for_plugin(bd_call& call);

}  // namespace benchdock::host
