// Seeded random pipelines of int64 scalars, each beside the numbers that it must give.
#pragma once

#include <random>

#include "plugins/pipeline/elements.hpp"

namespace pipeline {

struct Modelled {
  Stream stream;
  Numbers expected;  ///< worked out on plain vectors
};

Modelled random_pipeline(std::mt19937_64& random);

}  // namespace pipeline
