// Offers the kernel as an implementation. tune.yaml gives the values of MR, NR and UNROLL.
#include <benchdock/plugin.hpp>

#include "kernel.hpp"

#ifndef MR  // This lets the file compile on its own.
#define MR 4
#define NR 2
#define UNROLL 1
#endif

BENCHDOCK_PLUGIN("blocked", "1.0.0", plugin) {
  plugin.add_impl("matmul.multiply", "blocked", [](benchdock::Call& call) {
    auto const a = call.tensor<float const>("a");
    auto const b = call.tensor<float const>("b");
    auto const c = call.output<float>("c", {a.shape()[0], b.shape()[1]});
    auto const size = [](std::int64_t length) { return static_cast<std::size_t>(length); };
    kernel::multiply<MR, NR, UNROLL>(
        {a.data(), b.data(), c.data(), size(a.shape()[0]), size(b.shape()[1]), size(a.shape()[1])});
  });
}
