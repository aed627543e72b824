// Cases that report a made-up time, with a known change and a known luck for each process.
#include <benchdock/plugin.hpp>
#include <random>
#include <thread>

namespace {

void report_lucky_time(benchdock::State& state) {
  using Seconds = std::chrono::duration<double>;
  // Only the first instance has the slow set-up; the others are there to make the plan large.
  if (state.get<int>("number") == 1)
    std::this_thread::sleep_for(Seconds(state.get<double>("setup")));
  bool const has_changed = IS_CANDIDATE && state.get<int>("number") <= state.get<int>("changed");
  std::random_device random;
  auto const luck = std::normal_distribution(1.0, state.get<double>("luck"))(random);
  Seconds const time(1e-4 * luck * (has_changed ? 1 + state.get<double>("change") : 1));
  state.measure_manual([&] { return time; });
}

}  // namespace

BENCHDOCK_PLUGIN("lucky", "1.0.0", plugin) {
  plugin.add_case("time", "A made-up time", report_lucky_time)
      .param("number", {1}, "tells the instances of a plan apart")
      .param("changed", {1}, "how many of them the candidate changes")
      .param("change", {0.0}, "0.04 for 4% slower")
      .param("luck", {0.01}, "the relative standard deviation between processes")
      .param("setup", {0.0}, "seconds");
}
