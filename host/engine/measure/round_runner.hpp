// Runs one round of a group: starts a fresh worker for each member, and lets them take turns.
#pragma once

#include "engine/measure/auditor.hpp"
#include "engine/measure/group.hpp"
#include "engine/measure/round_sharing.hpp"

namespace benchdock::host {

class RoundRunner {
 public:
  /// `extra` is set if the rounds serve something other than the verdicts. `inputs` may be those of
  /// earlier rounds, with the same case and parameters.
  RoundRunner(Group const& group, Launcher& launcher, Precautions precautions,
              ExtraRounds* extra = nullptr, Scrutiny scrutiny = Scrutiny::full,
              std::shared_ptr<OpInputs> inputs = nullptr);
  RoundRunner(RoundRunner const&) = delete;
  RoundRunner& operator=(RoundRunner const&) = delete;

  /// Has all further workers started by that launcher, and so on its lane.
  void move_to(Launcher& launcher);

  /// Sets each member's use of layouts, and returns the number of rounds in a sweep.
  std::size_t choose_layouts();

  /// Links any layout that the round lacks, so that this is not taken for the round's own time.
  void link_layouts(std::size_t round, std::vector<double> const& shares);

  /// Each member measures for about its share of `length`. Returns false if the group must start
  /// over, with `precautions_needed`. May throw NeedsWholeMachine.
  bool run(std::size_t round, std::vector<double> const& shares, Seconds length,
           RunKind kind = RunKind::usual);

  /// Runs each member for one iteration. Returns false as above.
  bool check();

  Precautions const& precautions_needed() const { return needed_; }

  /// Returns whether another group has run that round already.
  bool is_free(std::size_t round, std::vector<double> const& shares) {
    return sharing_of(round, shares, RunKind::usual).is_free();
  }

  /// Returns how much longer the latest round would have taken, had no other group run it before.
  Seconds time_spared() const { return time_spared_; }

  /// Returns how long the workers of that round would take to load their scripts.
  Seconds cost_of_loading(std::size_t round) const;

  /// These are the same for all the members of a group.
  Abilities abilities() const { return members_.front().work.abilities(); }
  std::vector<Samples>& samples() { return samples_; }

  /// Says that the verdicts have all their samples. Later rounds get fresh workers, and the group
  /// stays on its lane whatever they show.
  void end_sampling();
  /// Returns the samples of the first `rounds` rounds, with the audits' last word.
  std::vector<Samples> judged_samples(std::size_t rounds) const;

 private:
  std::string reuse_key(Member const& member, std::size_t round) const;
  RoundSharing sharing_of(std::size_t round, std::vector<double> const& shares, RunKind kind);
  Session session_for(Member const& member) const;
  Environment variables_for(WorkerSetup const& setup) const;
  Job job_for(Member& member, WorkerSetup const& setup) const;
  std::optional<Traits> start(Session& session, Member& member);
  void add_worker(ActiveWorkers& workers, Member& member, Stint const& stint);
  void add_beside_gpu_users(ActiveWorkers& workers, Member& member, Stint const& stint);
  void run_batch(ActiveWorkers& workers);
  void finish_session(Session& session, Member const& member);
  void audit_members(bool is_first_round);
  void examine_members();
  void require_fit_for_lane() const;

  Group const& group_;
  Settings const& settings_;
  Launcher* launcher_;
  Runner& runner_ = launcher_->runner();
  Precautions taken_;
  Precautions needed_ = taken_;
  ExtraRounds* extra_;
  Auditor auditor_;
  std::vector<Samples> samples_;
  std::vector<Member> members_;
  std::mt19937_64 random_{runner_.draw_seed()};
  Limits limits_ = limits_for(settings_, runner_);
  Admission admission_{members_, limits_.memory, taken_.keeps_apart_for};
  Cpus allowed_ = settings_.cpus.empty() ? runner_.allowed_cpus() : settings_.cpus;
  Cpus near_;  // those of `allowed_` on which slices may be pinned
  int node_ = -1;
  std::size_t round_ = 0;
  RunKind kind_ = RunKind::usual;
  Seconds time_spared_{};
  Throttling throttling_;  // over all the rounds
  bool has_samples_ = false;
  bool only_checks_ = false;
  bool is_sampling_ = extra_ == nullptr;
};

}  // namespace benchdock::host
