// A cost such as a rehash comes late in a process's life, so there are few workers, and long ones.
#include "engine/measure/latency.hpp"

#include <ranges>
#include "engine/measure/group.hpp"

namespace benchdock::host {
namespace {

class LatencyRounds final : public ExtraRounds {
 public:
  explicit LatencyRounds(Seconds time) : time_(time) {}

  std::optional<Seconds> length_of(std::size_t round) override {
    return round < workers ? std::optional(time_ / workers) : std::nullopt;
  }
  void adjust(Occasion& occasion) override { occasion.times_singly = true; }

 private:
  static constexpr std::size_t workers = 2;
  Seconds time_;
};

/// Returns why the instance's iterations cannot be timed one by one, or an empty string.
std::string obstacle_to_single_times(Samples const& samples, SingleTimeSource source,
                                     Runner const& runner) {
  constexpr double min_clock_reads = 4;
  if (source == SingleTimeSource::none || samples.repeats_setup)
    return "its library runs the loop itself";
  if (samples.clock == ClockKind::gpu || samples.worker_result.concurrency > 1)
    return "its iterations overlap";
  if (samples.clock == ClockKind::wall &&
      samples.totals.time_ns <
          min_clock_reads * runner.timer_costs().clock_read_ns * samples.totals.iterations)
    return "an iteration is too short to time singly; do several in the body";
  return "";
}

}  // namespace

void measure_latencies(Group const& group, Launcher& launcher, std::vector<Samples>& samples) {
  std::vector<bool> takes_part(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    auto& member = samples[i];
    if (!member.is_ok()) continue;
    auto const source = work_of(group.members[i], launcher).abilities().single_times;
    if (source == SingleTimeSource::turns) {
      for (auto const& turn : member.series | std::views::join) member.latencies.add(turn.time_ns);
    } else if (auto const obstacle = obstacle_to_single_times(member, source, launcher.runner());
               !obstacle.empty()) {
      member.warnings.push_back("there is no latency, as " + obstacle);
    } else {
      takes_part[i] = true;
    }
  }
  LatencyRounds rounds(group.settings->time);
  auto extra = run_extra_rounds(group, samples, takes_part, launcher, rounds);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (takes_part[i] && extra[i].is_ok()) samples[i].latencies = std::move(extra[i].latencies);
    if (!extra[i].is_ok())
      samples[i].warnings.push_back("there is no latency, as its worker failed: " +
                                    extra[i].worker_result.message);
  }
}

}  // namespace benchdock::host
