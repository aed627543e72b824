// Each value of MISUSE is one mistake, which must give one static_assert and no other error.
#include <benchdock/plugin.hpp>

BENCHDOCK_PLUGIN("misuse", "1.0.0", plugin) {
  plugin.add_case("case", "", []([[maybe_unused]] benchdock::State& state) {
#if MISUSE == 1
    state.measure([](int) {});
#elif MISUSE == 2
    state.measure([] { return 1; }, [](std::string const&) {});
#elif MISUSE == 3
    state.get<benchdock::Tolerance>("size");
#elif MISUSE == 4
    state.measure_manual([] { return 1.0; });
#endif
  });
#if MISUSE == 5
  plugin.add_case("other", "", [] {});
#endif
}
