// Short ways to make and to compare elements, and the properties that every stream must have.
#pragma once

#include <ostream>

#include "common/pipeline/drain.hpp"
#include "common/pipeline/stages.hpp"
#include "sdk/streams/throws.hpp"

namespace pipeline {

using std::int64_t;
using Numbers = std::vector<int64_t>;

void PrintTo(Tensor const& tensor, std::ostream* out);

template <class T>
Tensor tensor(Axes const& shape, std::vector<T> const& elements) {
  return Tensor::copy_of(dtype_of<T>, shape, elements.data());
}

/// From `first` up to `end`.
Numbers iota(int64_t first, int64_t end);

/// All the numbers in one int64 part, one element after another.
Numbers numbers(std::vector<Tuple> const& elements, std::size_t part = 0);
Numbers numbers(Stream const& stream, Options const& options = {});

/// x + number, on int64 tensors of this shape.
FunctionPtr adding(int64_t number, Axes const& shape = {});

/// Opaque code on one int64 scalar.
FunctionPtr calling(std::function<int64_t(int64_t)> const& code);

/// The first `limit` elements are the same with and without `optimize`, and after a checkpoint at
/// every `stride`th position, which is taken in one mode and resumed in the other.
void expect_same_every_way(Stream const& stream, int64_t limit = all, int64_t stride = 1);

}  // namespace pipeline
