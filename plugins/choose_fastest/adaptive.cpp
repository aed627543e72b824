// The policy `adaptive`: it races the branches in short trials, runs the winner for a long time,
// and then races again.
//
// A race has rounds, in which each remaining branch gets one trial, in random order. After a round,
// a branch is dropped if its mean is three standard errors above the lowest mean. One stall raises
// a mean by only about one standard error, so a stall alone cannot drop a branch.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "choose_fastest/chooser.hpp"
#include "common/random/philox.hpp"

namespace choose_fastest {
namespace {

constexpr double standard_errors = 3;
/// No branch is dropped until the leader has this many samples; fewer give too poor a variance.
constexpr double min_samples = 4;
/// A race ends after this many rounds. Branches still tied by then are noisy, or met a stall.
constexpr std::int64_t max_rounds = 5;
/// From the second round on, a race ends if every mean is within this factor of the lowest: more
/// trials would cost more than the right choice could save.
constexpr double close_enough = 1.1;
/// The winner runs this many times as long as the race took. A factor of 49 would spend 2% of the
/// time racing, but some of a race's overhead is not timed.
constexpr double run_to_race = 64;

/// One branch's samples in this race, in nanoseconds.
struct Tally {
  double count = 0;
  double sum = 0;
  double squares = 0;
  double worst_trial = 0;  // the mean of the slowest trial
  bool is_dropped = false;

  double mean() const { return sum / count; }
  double variance_of_mean() const {
    return std::max(squares / count - mean() * mean(), 0.0) / (count - 1);
  }
};

class Adaptive final : public Chooser {
 public:
  Adaptive(std::int64_t branches, std::int64_t unit, std::uint64_t seed)
      : unit_(unit), seed_(seed), tallies_(branches) {}

  Turn next_turn() override {
    if (waiting_.empty() && rounds_ > 0) {
      if (auto const winner = judge()) return start_run(*winner);
    }
    if (waiting_.empty()) start_round();
    auto const branch = waiting_.back();
    waiting_.pop_back();
    return {branch};
  }

  void record(std::int64_t branch, Timings const& timings, Duration close_time) override {
    race_time_ += std::accumulate(timings.begin(), timings.end(), close_time);
    longest_ = std::max(longest_, std::ranges::max(timings));

    auto& tally = tallies_[branch];
    Tally const before = tally;
    // The first sample is left out if there are others: it includes the cost of starting, which a
    // long run does not pay again.
    auto const length = std::ssize(timings);
    for (auto first = length > unit_ ? unit_ : 0; first + unit_ <= length; first += unit_) {
      double const sample =
          std::accumulate(&timings[first], &timings[first] + unit_, Duration()).count();
      tally.count += 1;
      tally.sum += sample;
      tally.squares += sample * sample;
    }
    tally.worst_trial =
        std::max(tally.worst_trial, (tally.sum - before.sum) / (tally.count - before.count));
  }

  void save(pipeline::Writer& writer) const override {
    for (auto const number : {chosen_, rounds_, draws_, std::ssize(waiting_)})
      writer.integer(number);
    for (auto const branch : waiting_) writer.integer(branch);
    for (auto const time : {race_time_, longest_}) writer.real(time.count());
    for (auto const& tally : tallies_) {
      for (auto const number : {tally.count, tally.sum, tally.squares, tally.worst_trial})
        writer.real(number);
      writer.integer(tally.is_dropped ? 1 : 0);
    }
  }

  void restore(pipeline::Reader& reader) override {
    auto const branches = std::ssize(tallies_);
    chosen_ = reader.integer(-1, branches - 1);
    rounds_ = reader.integer(0, max_rounds);
    draws_ = reader.integer();
    waiting_.resize(reader.integer(0, branches));
    for (auto& branch : waiting_) branch = reader.integer(0, branches - 1);
    for (auto* const time : {&race_time_, &longest_}) *time = Duration(reader.real());
    for (auto& tally : tallies_) {
      tally = {reader.real(), reader.real(), reader.real(), reader.real(), reader.flag()};
    }
    pipeline::Reader::require(!std::ranges::all_of(tallies_, &Tally::is_dropped));
  }

 private:
  void start_round() {
    ++rounds_;
    for (std::int64_t branch = 0; branch < std::ssize(tallies_); ++branch) {
      if (tallies_[branch].is_dropped) continue;
      waiting_.push_back(branch);
      std::swap(waiting_.back(),
                waiting_[philox::block(seed_, draws_++).pair(0) % waiting_.size()]);
    }
  }

  template <class Cost>
  std::int64_t lowest(Cost cost) const {
    auto const key = [&](Tally const& tally) { return std::pair(tally.is_dropped, cost(tally)); };
    return std::ranges::min_element(tallies_, {}, key) - tallies_.begin();
  }

  /// After a round, drops the branches that are significantly slower, and returns the winner if the
  /// race is over.
  std::optional<std::int64_t> judge() {
    auto const leader = lowest([](Tally const& tally) { return tally.mean(); });
    auto const& best = tallies_[leader];
    for (auto& tally : tallies_) {
      double const error = std::sqrt(tally.variance_of_mean() + best.variance_of_mean());
      tally.is_dropped |=
          best.count >= min_samples && tally.mean() - best.mean() > standard_errors * error;
    }
    if (std::ranges::count(tallies_, false, &Tally::is_dropped) == 1) return leader;
    auto const is_close = [&](Tally const& tally) {
      return tally.is_dropped || tally.mean() < close_enough * best.mean();
    };
    if (rounds_ > 1 && std::ranges::all_of(tallies_, is_close)) return leader;
    if (rounds_ < max_rounds) return std::nullopt;
    // Each branch's slowest trial is left out, in case it included a stall.
    return lowest([](Tally const& tally) { return tally.mean() * max_rounds - tally.worst_trial; });
  }

  Turn start_run(std::int64_t winner) {
    chosen_ = winner;
    Turn run{winner, false};
    if (tallies_.size() > 1) {
      // The longest timing is left out, so that a stall does not delay the next race.
      run.duration = std::max(race_time_ - longest_, Duration(1)) * run_to_race;
      double const outputs =
          run.duration.count() * static_cast<double>(unit_) / tallies_[winner].mean();
      run.outputs =
          outputs < 1e15 ? static_cast<std::int64_t>(outputs) + 1 : std::int64_t{1} << 10U;
    }
    std::ranges::fill(tallies_, Tally());
    rounds_ = 0;
    race_time_ = longest_ = {};
    return run;
  }

  std::int64_t unit_;
  std::uint64_t seed_;
  std::vector<Tally> tallies_;
  std::vector<std::int64_t> waiting_;  // the branches yet to have a trial in this round
  std::int64_t rounds_ = 0;
  std::int64_t draws_ = 0;
  Duration race_time_{};
  Duration longest_{};
};

}  // namespace

std::unique_ptr<Chooser> make_adaptive(std::int64_t branches, std::int64_t unit,
                                       std::uint64_t seed) {
  return std::make_unique<Adaptive>(branches, unit, seed);
}

}  // namespace choose_fastest
