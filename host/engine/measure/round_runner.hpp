// Runs one round of a group: starts a fresh worker for each member, and lets them take turns.
#pragma once

#include "engine/measure/active_workers.hpp"
#include "engine/measure/auditor.hpp"
#include "engine/measure/group.hpp"

namespace benchdock::host {

class RoundRunner {
 public:
  /// `extra` is set if the rounds serve something other than the verdicts.
  RoundRunner(Group const& group, Launcher& launcher, bool reuses_workers,
              ExtraRounds* extra = nullptr);
  RoundRunner(RoundRunner const&) = delete;
  RoundRunner& operator=(RoundRunner const&) = delete;

  /// Has all further workers started by that launcher, and so on its lane.
  void move_to(Launcher& launcher);

  /// Sets each member's use of layouts, and returns the number of rounds in a sweep.
  std::size_t choose_layouts();

  /// Each member measures for about its share of `length`. Returns false if a reused worker has
  /// failed, for which an earlier instance may be to blame. May throw NeedsWholeMachine.
  bool run(std::size_t round, std::vector<double> const& shares, Seconds length,
           RunKind kind = RunKind::usual);

  /// Returns how long the workers of that round would take to load their scripts.
  Seconds cost_of_loading(std::size_t round) const;

  /// Runs each member for one iteration. Returns nothing if a reused worker has failed.
  std::optional<std::vector<Samples>> check();

  std::vector<Samples>& samples() { return samples_; }
  /// Returns whether a member seems to skip work, which only further workers can clear it of.
  bool has_suspect() const;
  /// Runs the workers that are left: those that end the audits, and those that count allocations.
  void finish();
  /// Returns the samples of the first `rounds` rounds, with the audits' last word.
  std::vector<Samples> judged_samples(std::size_t rounds) const;

 private:
  std::string reuse_key(Member const& member, std::size_t round) const;
  Session session_for(Member const& member) const;
  std::optional<Traits> start(Session& session, Member& member);
  void audit_members(bool is_first_round);
  void confirm_suspicions();
  void require_fit_for_lane() const;
  Job job_for(Member& member) const;
  void add_worker(ActiveWorkers& workers, std::size_t index, Seconds length, bool has_rivals);
  void add_beside_gpu_users(ActiveWorkers& workers, std::size_t index, Seconds length,
                            bool has_rivals);
  bool has_room_for(Member const& member, ActiveWorkers const& workers);
  void run_batch(ActiveWorkers& workers);
  TurnRules turn_rules() const;

  Group const& group_;
  Settings const& settings_;
  Launcher* launcher_;
  Runner& runner_ = launcher_->runner();
  bool reuses_workers_;
  ExtraRounds* extra_;
  Auditor auditor_{group_, *launcher_};
  std::vector<Samples> samples_;
  std::vector<Member> members_;
  std::mt19937_64 random_{runner_.draw_seed()};
  Limits limits_ = limits_for(settings_, runner_);
  Cpus allowed_ = settings_.cpus.empty() ? runner_.allowed_cpus() : settings_.cpus;
  Cpus near_;  // those of `allowed_` on which slices may be pinned
  int node_ = -1;
  std::size_t round_ = 0;
  RunKind kind_ = RunKind::usual;
  Throttling throttling_;  // over all the rounds
  bool gpu_is_full_ = false;
  bool has_samples_ = false;
  bool is_finishing_ = false;
  bool must_start_over_ = false;
  bool has_warned_of_memory_ = false;
  bool has_warned_of_setup_ = false;
};

}  // namespace benchdock::host
