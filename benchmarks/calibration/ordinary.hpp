// Work of the sorts that ordinary programs do: parsing, formatting, maps, copying and so on.
#pragma once

#include <span>

#include "workloads.hpp"

namespace calibration {

std::span<Kind const> ordinary_kinds();

}  // namespace calibration
