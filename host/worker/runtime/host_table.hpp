// The function table that plugins are given.
#pragma once

#include <benchdock/abi.h>

namespace benchdock::host {

bd_host const& host_table();

}  // namespace benchdock::host
