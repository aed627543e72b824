// A heat's margin allows for its noise, and for the luck of a layout where it has only one.
#include "engine/tune/race.hpp"

#include <numeric>

#include "analysis/assemble.hpp"
#include "model/layouts.hpp"
#include "stats/layouts.hpp"

namespace benchdock::host {

struct Race::Heat {
  std::size_t rounds;
  double time_share;  // of the setting `time`, for each worker
  bool sweeps_layouts;
  /// Those go on that are within `margin` of the fastest, but at least `fewest` if they are within
  /// twice its time, and no more than `most`.
  double margin;
  std::size_t fewest;
  std::size_t most;

  static std::array<Heat, 3> const all;
};

std::array<Race::Heat, 3> const Race::Heat::all{{{1, 0.002, false, 1.3, 10, 48},
                                                 {1, 0.004, false, 1.12, 6, 10},
                                                 {sweep_length, 0.004, true, 1.03, 3, 4}}};

Group part_of(Group const& group, Entrants const& entrants) {
  Group part{.name = group.name,
             .variants = group.variants,
             .baseline = std::nullopt,
             .settings = group.settings,
             .position = group.position,
             .tradeoff = group.tradeoff};
  for (auto const member : entrants) part.members.push_back(group.members[member]);
  return part;
}

Race::Race(Group const& group, Launcher& launcher)
    : group_(group),
      launcher_(launcher),
      precautions_(Precautions::for_metrics(group, launcher)),
      samples_(group.members.size()),
      is_withdrawn_(group.members.size()) {}

Race::Times Race::run(Heat const& heat, Entrants const& entrants) {
  auto const part = part_of(group_, entrants);
  launcher_.prepare_for(part);
  for (;;) {
    RoundRunner rounds(part, launcher_, precautions_, nullptr, Scrutiny::light, inputs_);
    auto& samples = rounds.samples();
    if (heat.sweeps_layouts) rounds.choose_layouts();
    std::size_t round = 0;
    for (std::vector<double> shares(samples.size()); round < heat.rounds; ++round) {
      std::ranges::transform(samples, shares.begin(), &Samples::is_ok);
      if (!rounds.run(round, shares, heat.time_share * group_.settings->time)) break;
    }
    precautions_ = rounds.precautions_needed();
    if (round < heat.rounds) continue;
    Times times;
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      auto& own = samples_[entrants[i]];
      samples[i].wall_seconds += own.wall_seconds;
      own = std::move(samples[i]);
      launcher_.note_outcome(part.members[i], own.worker_result.status);
      // One that has no sample yet must not lose for that.
      if (own.is_ok())
        times[entrants[i]] = worker_means(own.series).empty()
                                 ? 0
                                 : estimate_time(own.series, own.layouts.count).value;
    }
    return times;
  }
}

Entrants Race::survivors(Times const& times, Heat const& heat) const {
  Entrants ordered;
  auto best = std::numeric_limits<double>::infinity();
  for (auto const& [member, time] : times) {
    if (!is_in(member)) continue;
    ordered.push_back(member);
    if (time > 0) best = std::min(best, time);
  }
  std::ranges::sort(ordered, {}, [&](std::size_t member) { return times.at(member); });
  std::size_t count = 0;
  while (count < std::min(ordered.size(), heat.most) &&
         times.at(ordered[count]) <= best * (count < heat.fewest ? 2 : heat.margin))
    ++count;
  ordered.resize(count);
  return ordered;
}

void Race::glance() {
  Entrants all(group_.members.size());
  std::iota(all.begin(), all.end(), 0);
  auto const began = launcher_.runner().now();
  heats_ = {run(Heat::all.front(), all)};
  glance_time_ = launcher_.runner().now() - began;
  if (precautions_.rotating == Rotating::to_be_tested) precautions_.rotating = Rotating::no;
}

Seconds Race::expected_time(Heat const& heat, std::size_t entrants) const {
  auto const longer = (heat.time_share - Heat::all.front().time_share) * group_.settings->time;
  return (glance_time_ / group_.members.size() + longer) * entrants * heat.rounds;
}

std::map<std::size_t, double> Race::glanced_ratios() const {
  auto ratios = heats_.front();
  std::erase_if(ratios, [&](auto const& item) { return !is_in(item.first) || item.second == 0; });
  auto best = std::numeric_limits<double>::infinity();
  for (auto const& [member, time] : ratios) best = std::min(best, time);
  for (auto& [member, time] : ratios) time /= best;
  return ratios;
}

Entrants Race::narrow(Clock::time_point end) {
  heats_.resize(1);
  auto const& last = Heat::all.back();
  auto entrants = survivors(heats_.back(), Heat::all.front());
  for (auto const& heat : std::span(Heat::all).subspan(1)) {
    if (entrants.size() <= heat.fewest) continue;
    if (time_after(launcher_.runner().now(), expected_time(heat, entrants.size())) > end)
      return survivors(heats_.back(), last);
    entrants = survivors(heats_.emplace_back(run(heat, entrants)), heat);
    // All of them have failed, so those that they had beaten get another chance.
    if (entrants.empty()) return narrow(end);
  }
  return entrants;
}

void Race::withdraw(std::size_t member, Samples samples) {
  samples_[member] = std::move(samples);
  withdraw(member);
}

Result Race::result_of_loser(std::size_t member, std::size_t winner_index,
                             Result const* winner) const {
  auto result = unranked_result(group_, group_.members[member], samples_[member]);
  result.finalist = false;
  if (!result.time_ns || winner == nullptr || !winner->time_ns) return result;
  auto& time = *result.time_ns;
  double factor = 1;
  for (auto const& times : heats_) {
    if (times.contains(member) && times.contains(winner_index) && times.at(winner_index) > 0)
      factor =
          winner->time_ns->estimate * times.at(member) / times.at(winner_index) / time.estimate;
  }
  if (factor > 0) time = {time.estimate * factor, time.low * factor, time.high * factor};
  return result;
}

}  // namespace benchdock::host
