// Runs a test's body once for each of Highway's targets that this CPU has.
#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

template <class Body>
void for_each_target(Body body) {
  for (auto const target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}
