// A plugin that tests control through files in the current folder. An instance appends its `n` to
// `trace`, waits while `hold-N` exists, and fails its check if `spoil-N` exists.
#include <benchdock/plugin.hpp>
#include <filesystem>
#include <fstream>
#include <thread>

namespace {

void step(benchdock::State& state) {
  auto const n = std::to_string(state.get<int>("n"));
  std::ofstream("trace", std::ios::app) << n + "\n";
  while (std::filesystem::exists("hold-" + n)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  auto const text = state.get<std::string>("text");
  state.measure([&] { return text + n; });
  state.require(!std::filesystem::exists("spoil-" + n), "it was spoilt");
}

}  // namespace

BENCHDOCK_PLUGIN("steps", "1.0.0", plugin) {
  plugin.add_case("step", "Leaves a trace", step)
      .param("n", {1, 2, 3, 4})
      .param("text", {"plain"})
      .open()
      .variants("way", {"a", "b"});
}
