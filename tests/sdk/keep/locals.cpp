// Loops whose variables must stay in registers although they are kept.
#include <benchdock/keep.hpp>

template <class T>
void sum(T step, int count) {
  T total = step;
  auto const body = [&] { benchdock::keep(total += step); };
  for (int i = 0; i < count; ++i) {
    body();
    benchdock::keep(i);
    benchdock::keep(total + step);
  }
}

using Floats [[gnu::vector_size(16)]] = float;
template void sum(long, int);
template void sum(float, int);
template void sum(double, int);
template void sum(Floats, int);
