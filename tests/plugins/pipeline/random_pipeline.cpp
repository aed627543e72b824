// Applies each random stage both to a stream and to a vector.
#include "plugins/pipeline/random_pipeline.hpp"

namespace pipeline {
namespace {

void add_stage(Modelled& model, std::uint64_t kind, int64_t n) {
  auto& [stream, expected] = model;
  auto const add = [&] {
    for (auto& x : model.expected) x += n;
  };
  auto const size = std::ssize(expected);
  switch (kind % 10) {
    case 0:
    case 1:
      stream = map(stream, adding(n));
      return add();
    case 2:
      stream = parallel_map(stream, adding(n), n + 1);
      return add();
    case 3:
      stream = unbatch(map(batch(stream, n + 1), adding(n, {varies})));
      return add();
    case 4:
      stream = unbatch(map(batch(stream, n + 1, Remainder::dropped), adding(n, {n + 1})));
      expected.resize(size - size % (n + 1));
      return add();
    case 5:
      stream =
          filter(stream, elementwise<int64_t>({}, [n](int64_t x) { return x % (n + 2) != 0; }));
      std::erase_if(expected, [n](int64_t x) { return x % (n + 2) == 0; });
      return;
    case 6:
      stream = prefetch(stream, n + 1);
      return;
    case 7:
      stream = skip(stream, n);
      expected.erase(expected.begin(), expected.begin() + std::min(n, size));
      return;
    case 8:
      stream = take(repeat(stream), 9 * n);
      expected.resize(size == 0 ? 0 : 9 * n);
      break;
    default:
      stream = repeat(stream, n % 2 + 1);
      expected.resize(size * (n % 2 + 1));
  }
  for (auto i = size; i < std::ssize(expected); ++i) expected[i] = expected[i - size];
}

}  // namespace

Modelled random_pipeline(std::mt19937_64& random) {
  auto const length = static_cast<int64_t>(random() % 30);
  Modelled model{range(length), iota(0, length)};
  if (random() % 2 == 0) {
    for (auto& x : model.expected) x = static_cast<int64_t>(random() % 1000);
    model.stream = from_tensor_slices({Tensor::of(model.expected)});
  }
  for (auto stages = random() % 6; stages > 0; --stages) {
    auto const kind = random();
    add_stage(model, kind, static_cast<int64_t>(random() % 6));
  }
  return model;
}

}  // namespace pipeline
