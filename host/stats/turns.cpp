// Computes each worker's mean cost of an iteration, with the machine's stalls kept out.
#include "stats/turns.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/median.hpp"

namespace benchdock::host {
namespace {

/// A spike counts up to this multiple of the recurring size, since a real cost varies from one
/// occurrence to the next.
constexpr double spike_allowance = 1.5;

/// Returns the median of the turns' costs of an iteration, or 0 if none has such iterations.
double median_cost(Turns const& turns, double Turn::* time, double Turn::* iterations) {
  std::vector<double> costs;
  for (auto const& turn : turns) {
    if (turn.*iterations > 0) costs.push_back(turn.*time / turn.*iterations);
  }
  return costs.empty() ? 0 : median_of(std::move(costs));
}

/// Returns a worker's largest spike: the most that any turn took beyond its median cost.
double largest_excess(Turns const& turns) {
  auto const typical = median_cost(turns, &Turn::time_ns, &Turn::iterations);
  double largest = 0;
  for (auto const& turn : turns)
    largest = std::max(largest, turn.time_ns - typical * turn.iterations);
  return largest;
}

/// Returns a worker's mean cost of an iteration, with each spike capped near the size `spike`. A
/// cost that comes every 20 ms falls within a worker two times or three, by chance. Weights that
/// fall smoothly to zero at both ends (a Hann window) make that chance matter a tenth as much.
/// Spikes are averaged over the untimed iterations too, so that a spike that falls there still
/// counts.
double tapered_mean(Turns const& turns, double spike) {
  auto const typical = median_cost(turns, &Turn::time_ns, &Turn::iterations);
  auto const typical_rewarm = median_cost(turns, &Turn::rewarm_ns, &Turn::rewarm_iterations);
  double length = 0;
  for (auto const& turn : turns) length += turn.iterations + turn.rewarm_iterations;
  auto const min_spike = std::max(spike / 2, 0.1 * typical * length / turns.size());

  double position = 0;
  double steady = 0;
  double timed = 0;
  double spikes = 0;
  double all = 0;
  for (auto const& turn : turns) {
    auto const count = turn.iterations + turn.rewarm_iterations;
    auto const weight = std::pow(std::sin(std::numbers::pi * (position + count / 2) / length), 2);
    position += count;
    auto const excess = std::min(turn.time_ns - typical * turn.iterations, spike_allowance * spike);
    auto const rewarm_excess =
        std::min(turn.rewarm_ns - typical_rewarm * turn.rewarm_iterations, spike_allowance * spike);
    steady += weight * (typical * turn.iterations + (excess > min_spike ? 0 : excess));
    spikes += weight *
              ((excess > min_spike ? excess : 0) + (rewarm_excess > min_spike ? rewarm_excess : 0));
    timed += weight * turn.iterations;
    all += weight * count;
  }
  // The mean is kept above zero, so that it has a logarithm.
  return std::max(steady / timed + spikes / all, 1e-9);
}

}  // namespace

void drop_disturbed(std::span<Turns* const> round) {
  for (auto const* const turns : round) {
    auto const clean = std::ranges::count(*turns, false, &Turn::is_disturbed);
    if (clean < std::min<std::ptrdiff_t>(4, std::ssize(*turns)) || 4 * clean < std::ssize(*turns))
      return;
  }
  for (auto* const turns : round)
    std::erase_if(*turns, [](Turn const& turn) { return turn.is_disturbed; });
}

double starved_share(std::span<Turns const> workers) {
  double starved_ns = 0;
  double time_ns = 0;
  for (auto const& turns : workers) {
    for (auto const& turn : turns) {
      starved_ns += turn.starved_ns;
      time_ns += turn.time_ns;
    }
  }
  return starved_ns > 0 ? starved_ns / (starved_ns + time_ns) : 0;
}

bool is_starved(Turns const& turns) { return starved_share({&turns, 1}) > 0.5; }

double plain_mean(std::span<Turn const> turns) {
  double time_ns = 0;
  double iterations = 0;
  for (auto const& turn : turns) {
    time_ns += turn.time_ns;
    iterations += turn.iterations;
  }
  return std::max(time_ns / iterations, 1e-9);
}

double typical_cost(Turns const& turns) {
  return std::max(median_cost(turns, &Turn::time_ns, &Turn::iterations), 1e-9);
}

double recurring_spike(std::span<Turns const* const> workers) {
  std::vector<double> spikes;
  spikes.reserve(workers.size());
  std::size_t slices = 0;
  std::size_t longest = 1;
  for (auto const* const turns : workers) {
    spikes.push_back(largest_excess(*turns));
    slices += turns->size();
    longest = std::max(longest, turns->size());
  }
  std::ranges::sort(spikes, std::greater());
  return spikes[std::min(std::max<std::size_t>(2, slices / longest / 5), spikes.size()) - 1];
}

std::vector<double> worker_means(std::span<Turns const* const> workers, double spike) {
  std::vector<double> means;
  means.reserve(workers.size());
  for (auto const* const turns : workers) means.push_back(tapered_mean(*turns, spike));
  return means;
}

std::vector<double> worker_means(Series const& series) {
  std::vector<Turns const*> workers;
  for (auto const& turns : series) {
    if (!turns.empty()) workers.push_back(&turns);
  }
  return workers.empty() ? std::vector<double>{} : worker_means(workers, recurring_spike(workers));
}

}  // namespace benchdock::host
