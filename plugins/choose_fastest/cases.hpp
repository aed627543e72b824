// Registers the cases.
#pragma once

#include <benchdock/plugin.hpp>

namespace choose_fastest {

void add_cases(benchdock::Plugin& plugin);

}  // namespace choose_fastest
