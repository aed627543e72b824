// Shows a run's progress on standard error: a bar with the time left if that is a terminal, and
// otherwise one plain line for each group.
#pragma once

#include <set>
#include "model/plan.hpp"
#include "model/results.hpp"
#include "support/units.hpp"

namespace benchdock::host {

class Progress {
 public:
  explicit Progress(std::size_t instances);
  Progress(Progress const&) = delete;
  Progress& operator=(Progress const&) = delete;
  ~Progress();

  /// From here on, the bar and the time left follow the clock.
  void count_down(Seconds left) { budget_ = left + (Clock::now() - began_); }

  /// Redraws the bar. `share` is the part of the current group that is done, from 0 to 1.
  void show(Group const& group, double share) const;
  /// Shows that a set-up is taking long. Without a terminal, that is said once for each group.
  void show_wait(Group const& group, Seconds waited);
  void finish(Group const& group, std::span<Result const> results);

 private:
  std::size_t total_;
  std::size_t done_ = 0;
  bool is_terminal_;
  bool has_one_reader_;  // the report goes to the terminal too, and will have the warnings
  std::set<std::string> warnings_;
  std::int64_t last_waiting_group_ = -1;
  long shown_seconds_ = 0;
  std::optional<Seconds> budget_;
  Clock::time_point began_ = Clock::now();
};

}  // namespace benchdock::host
