// Short workers average out the luck of processes and layouts, but end before a rare cost comes. So
// each comparison also has a long run, of plugins and of programs alike. While the long runs
// disagree with the short ones, there are more, and in the end they become the samples.
#pragma once

#include "engine/measure/round_runner.hpp"
#include "verdict/sequential.hpp"

namespace benchdock::host {

class LongRuns {
 public:
  /// Marks the members that need a long run, which lasts at least `length`.
  LongRuns(Group const& group, Seconds length, RoundRunner& rounds);

  /// Returns whether the members' verdicts wait for a long round.
  bool is_due() const;
  bool have_taken_over() const { return have_taken_over_; }
  std::size_t rounds() const { return count_; }
  Seconds length() const { return length_; }

  /// Call this after a short round. A slice may be as long as a long run.
  void waive_if_needless();

  /// Runs the next long round, and compares each member with the reference. Returns false as
  /// RoundRunner::run does.
  bool run_next(SequentialComparison const& comparison);

 private:
  void swap_series();
  void mark_checked();

  double threshold_;
  Seconds length_;
  RoundRunner& rounds_;
  std::vector<Samples>& samples_ = rounds_.samples();
  std::vector<Series> series_{samples_.size()};
  std::vector<bool> agrees_ = std::vector<bool>(samples_.size());  // once it has, a member does
  std::size_t count_ = 0;
  bool needs_also_rans_ = false;
  bool have_taken_over_ = false;
};

}  // namespace benchdock::host
