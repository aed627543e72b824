// Cases for cases_test.cpp. The variable FLAW names a bad point to add.
#include <atomic>
#include <benchdock/plugin.hpp>
#include <cstdlib>

BENCHDOCK_PLUGIN("declared", "1.0.0", plugin) {
  auto& points = plugin.add_case("points", "", [](benchdock::State& s) { s.measure([] {}); })
                     .param("size", {1, 2})
                     .param("share", {0.5, 1.0})
                     .param("way", {"a", "b"})
                     .also({"c"})
                     .point({1, 0.5, "a"})
                     .point({2, 1});
  char const* const chosen = std::getenv("FLAW");
  std::string const flaw = chosen != nullptr ? chosen : "";
  if (flaw == "too_long") points.point({1, 0.5, "a", 7});
  if (flaw == "other_number") points.point({3});
  if (flaw == "other_type") points.point({1, "a"});
  if (flaw == "on_request") points.point({1, 0.5, "c"});
  if (flaw == "list") points.point({benchdock::Value(std::vector{1, 2})});

  plugin.add_case("immovable", "", [](benchdock::State& state) {
    bool fresh = true;
    state.measure([] { return std::atomic<int>(0); },
                  [&](std::atomic<int>& uses) { fresh = ++uses == 1 && fresh; });
    state.require(fresh, "each input is used once");
  });
}
