// Each long loop is set against the short ones of its own side, so a plain slowdown cancels out.
#include "engine/measure/long_loops.hpp"

#include <algorithm>
#include <limits>
#include "engine/measure/group.hpp"
#include "stats/estimate.hpp"

namespace benchdock::host {
namespace {

constexpr double share_of_time = 0.1;
/// One loop is noisy, so only a large factor counts, and further loops must all show it too.
constexpr double notable_factor = 1.3;
constexpr std::size_t confirming_rounds = 3;

class LongLoops final : public ExtraRounds {
 public:
  LongLoops(Seconds length, std::size_t rounds) : length_(length), rounds_(rounds) {}

  std::optional<Seconds> length_of(std::size_t round) override {
    return round < rounds_ ? std::optional(length_) : std::nullopt;
  }
  void adjust(Task& task) override { task.runs_one_loop = true; }

 private:
  Seconds length_;
  std::size_t rounds_;
};

/// Returns a round's time in the long loop over that in the short ones, which had the same layout.
std::optional<double> growth_in(std::size_t round, Samples const& usual, Samples const& longer) {
  for (auto const* const samples : {&usual, &longer}) {
    if (round >= samples->series.size() || samples->series[round].empty()) return std::nullopt;
  }
  return worker_means({longer.series[round]}).front() / worker_means({usual.series[round]}).front();
}

}  // namespace

void try_long_loops(Group const& group, Launcher& launcher, std::vector<Samples>& samples) {
  auto const length = share_of_time * group.settings->time;
  std::vector<bool> takes_part(samples.size());
  for (std::size_t i = 0; i < samples.size(); ++i) {
    auto const& observed = samples[i].worker_result.observed;
    Seconds const start(launcher.plugins_of(group.members[i]).front()->listing.start_seconds);
    takes_part[i] = samples[i].kind == WorkKind::program && samples[i].is_ok() && start < length &&
                    Seconds(observed.longest_setup_seconds) < length &&
                    10 * Nanoseconds(observed.iteration_ns) < length;
  }
  for (auto const rounds : {std::size_t{1}, confirming_rounds}) {
    if (!takes_part[0] || std::ranges::count(takes_part, true) < 2) return;
    LongLoops loops(length, rounds);
    auto const longer = run_extra_rounds(group, samples, takes_part, launcher, loops);
    for (std::size_t i = 1; i < samples.size(); ++i) {
      auto least = std::numeric_limits<double>::infinity();
      for (std::size_t round = 0; round < rounds; ++round) {
        auto const own = growth_in(round, samples[i], longer[i]);
        auto const baseline = growth_in(round, samples[0], longer[0]);
        least = std::min(least, own && baseline ? *own / *baseline : 0);
      }
      takes_part[i] = least > notable_factor;
      if (takes_part[i] && rounds > 1) samples[i].long_loop_factor = least;
    }
  }
}

}  // namespace benchdock::host
