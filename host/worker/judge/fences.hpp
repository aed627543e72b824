// Runs a call with its tensors next to memory that may not be touched.
#pragma once

#include "worker/runtime/call.hpp"

namespace benchdock::host {

/// Calls the implementation of `like` on a copy of `arguments`, and throws Error with BD_WRONG if
/// it reads or writes outside a tensor. Its answer is not judged, and it may decline.
///
/// The inputs are aligned to `alignment` bytes. Only with 1 does each end right at its fence, but
/// code that expects aligned inputs may then crash.
void run_between_fences(bd_call const& like, HeldValue const& arguments, Fence fence,
                        std::size_t alignment);

}  // namespace benchdock::host
