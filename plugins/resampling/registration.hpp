// Declares the functions that connect the resampler to the SDK.
#pragma once

#include <benchdock/plugin.hpp>

#include "resampling/resample.hpp"

namespace resampling {

Settings read_settings(benchdock::Arguments const& arguments);

/// Adds the op's trials and its rule.
void add_check(benchdock::Op& op);

void add_cases(benchdock::Plugin& plugin);

}  // namespace resampling
