// Measures one group. In each round every member gets a fresh worker, and the workers take turns
// slice by slice, in random order, on one CPU. Rounds continue until the stopping rule
// (verdict/sequential.hpp) has settled every comparison, or the time is up. Among them,
// long runs (long_runs.hpp) look for rare costs.
#pragma once

#include "engine/measure/admission.hpp"

namespace benchdock::host {

class GroupRun;
class OpInputs;

/// A stretch of time that is given to one group. A run without a budget makes one visit to each,
/// which has no end, and the group then keeps to its own allowance.
struct Visit {
  static constexpr auto never = Clock::time_point::max();

  Clock::time_point end = never;       // only the visit's first round is expected to go past this
  Clock::time_point deadline = never;  // and no round past this
  bool is_first_look = false;          // it has the fewest rounds for a verdict, shortened to fit
};

/// The measurement of one group, which can be taken up again later, with another launcher.
class GroupMeasurement {
 public:
  /// `comparisons` is the number of comparisons in the whole plan.
  GroupMeasurement(Group const& group, std::size_t comparisons, Launcher& launcher);
  /// Starts from what earlier rounds of the same case and parameters have found out and made.
  GroupMeasurement(Group const& group, std::size_t comparisons, Launcher& launcher,
                   Precautions precautions, std::shared_ptr<OpInputs> inputs);
  GroupMeasurement(GroupMeasurement const&) = delete;
  GroupMeasurement& operator=(GroupMeasurement const&) = delete;
  ~GroupMeasurement();

  /// Runs rounds until the stopping rule is met or the visit ends.
  void measure(Launcher& launcher, Visit const& visit = {});

  bool is_settled() const;
  /// Whether a member seems to skip work, which only `finish` can clear it of.
  bool has_suspect() const;
  double chance_of_change() const;

  /// It is the sum over the members.
  Seconds time_used() const;

  std::size_t rounds() const;
  Seconds expected_round_time() const;

  /// Ends the audits.
  void finish(Launcher& launcher);

  /// Returns each member's samples, without those of a round that was cut off.
  std::vector<Samples> samples() const;

 private:
  Group const& group_;
  std::size_t comparisons_;
  std::shared_ptr<OpInputs> inputs_;
  std::unique_ptr<GroupRun> run_;
};

/// Takes part in rounds that serve something other than the verdicts, such as a profile.
class ExtraRounds {
 public:
  virtual ~ExtraRounds() = default;

  /// Returns how long each worker of this round measures, or nothing if the rounds are over.
  /// `so_far` has what each member's earlier workers have found.
  virtual std::optional<Seconds> length_of(std::size_t round, std::span<Samples> so_far) = 0;
  virtual RunKind kind() const { return RunKind::usual; }
  virtual void adjust(Occasion& occasion) = 0;
  /// These are called once a member's worker is warm, and once the workers have had their turns.
  virtual void on_ready(std::size_t /*member*/, Worker& /*worker*/, Traits const& /*traits*/) {}
  virtual void on_turns_over() {}
};

/// Runs such rounds. Each member gets the share of a round's length that `wanted` has for it at the
/// time, and sits out if that is 0. `measured` are the group's own samples.
std::vector<Samples> run_extra_rounds(Group const& group, std::vector<Samples> const& measured,
                                      std::vector<double> const& wanted, Launcher& launcher,
                                      ExtraRounds& extra);

/// Runs each member for one iteration in one worker, to get the outcome of its check.
std::vector<Samples> check_group(Group const& group, Launcher& launcher);

/// Measures, or only checks, the members one after another in the supervisor's own process.
std::vector<Samples> measure_in_process(Group const& group, Launcher& launcher, bool only_checks);

}  // namespace benchdock::host
