// Decides which of a group's workers may be alive together, and whether the group may run beside
// others. Workers that may not be alive together take turns as whole workers.
#pragma once

#include "engine/measure/active_workers.hpp"

namespace benchdock::host {

/// Thrown on a lane by a group that must not be measured beside others.
struct NeedsWholeMachine : std::exception {};

/// Says whether a group's timed calls go through several inputs. They do if some member is faster
/// on an input that it has learnt.
enum class Rotating { to_be_tested, no, yes };

/// What a group does without, because it has gone wrong in an earlier attempt.
struct Precautions {
  bool uses_fresh_workers = false;  // an earlier instance may have spoilt a reused one
  Collision keeps_apart_for = Collision::none;
  Rotating rotating = Rotating::to_be_tested;

  /// A case's peak memory is its own only in a fresh worker.
  static Precautions for_metrics(Group const& group, Launcher const& launcher);
  static Precautions taken_in(std::span<Samples const> measured);
  bool operator==(Precautions const&) const = default;
};

class Admission {
 public:
  Admission(std::vector<Member>& members, std::int64_t memory_limit, Collision keeps_apart_for)
      : members_(members), memory_limit_(memory_limit), keeps_apart_for_(keeps_apart_for) {}

  /// Returns whether the member's worker may start while those are alive.
  bool admits(Member const& member, ActiveWorkers const& workers);

  /// Notes that a member failed beside a worker that holds a GPU, and started well without it.
  void note_full_gpu(Member& member);

  /// Returns whether that many workers like these may be alive, with several of them running at
  /// once. Only running a case shows whether it has threads, uses a GPU, or needs much memory.
  bool may_overlap(std::size_t workers) const;

 private:
  std::vector<Member>& members_;
  std::int64_t memory_limit_;
  Collision keeps_apart_for_;
  bool gpu_is_full_ = false;
};

bool any_holds_gpu(ActiveWorkers const& workers);

}  // namespace benchdock::host
