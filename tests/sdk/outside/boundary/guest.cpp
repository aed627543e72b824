// Built once with each toolchain, each time under another GUEST_NAME. Its values and its failures
// pass through the worker runtime and through a plugin in C.
#include <benchdock/plugin.hpp>

#ifndef GUEST_NAME
#define GUEST_NAME "guest"
#endif

namespace {

void negate(benchdock::Call& call) {
  auto const x = call.tensor<std::int64_t const>("x");
  auto y = call.output<std::int64_t>("y", x.shape());
  for (std::size_t i = 0; i < y.size(); ++i) y[i] = -x[i];
}

/// Too long for a string's own buffer, so that the layouts and the allocators differ.
constexpr char const* long_text = "a_text_that_no_string_keeps_in_its_own_buffer";

}  // namespace

BENCHDOCK_PLUGIN(GUEST_NAME, "1.0.0", plugin) {
  using benchdock::State;
  plugin.add_impl("first_release.negate", GUEST_NAME, negate);
  plugin
      .add_case("ok", "Reads text",
                [](State& state) {
                  auto const text = state.get<std::string>("text");
                  state.measure([&] { return text + text; });
                  state.require(text == long_text, "the text arrives whole");
                })
      .param("text", {long_text});
  plugin.add_case("wrong", "Fails its check",
                  [](State& state) { state.require(false, long_text); });
  plugin.add_case("skipped", "Skips", [](State& state) { state.skip(long_text); });
  plugin.add_case("error", "Asks the worker runtime for what it lacks",
                  [](State& state) { state.get<int>(long_text); });
}
