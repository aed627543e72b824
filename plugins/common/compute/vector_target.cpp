// Highway dispatches to the best target that is both compiled and supported.
#include "common/compute/vector_target.hpp"

#include <hwy/highway.h>

namespace compute {

char const* vector_target() {
  auto const usable = hwy::SupportedTargets() & HWY_TARGETS;
  return hwy::TargetName(usable & -usable);  // A better target has a lower bit.
}

void avoid_avx512() { hwy::DisableTargets(HWY_AVX2 - 1); }

}  // namespace compute
