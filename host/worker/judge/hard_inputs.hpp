// Has the op's author make the hard inputs. The trials and the case are run with seeds for which
// Random draws ties, runs and extremes, so the inputs keep even the rules that the judge cannot
// see.
#pragma once

#include "protocol/channel.hpp"
#include "worker/judge/examinee.hpp"

namespace benchdock::host {

/// A larger input gets no hard draws, as honest code may take quadratic time on them.
inline constexpr std::size_t max_hard_elements = std::size_t{1} << 16U;

std::uint64_t hard_seed_from(Random& random);

/// Gathers the inputs that a case makes from hard seeds.
class HardInputCollection {
 public:
  explicit HardInputCollection(std::int64_t seed) : seeds_(seed) {}

  std::int64_t next_seed() { return static_cast<std::int64_t>(hard_seed_from(seeds_)); }

  /// Returns whether a further input would be of use.
  bool add(bd_call const& call);
  void save(Path const& file) const;

 private:
  Random seeds_;
  std::vector<HeldValue> inputs_;
  std::size_t elements_ = 0;
};

/// These throw Error if an answer is wrong, or the implementation fails. A crash counts too, so
/// they enter Phase::checking once the reference has answered. `file` is that of a collection.
void try_hard_trials(Examinee const& examinee, SupervisorChannel& channel);
void try_hard_timed_inputs(Examinee const& examinee, Path const& file, SupervisorChannel& channel);

}  // namespace benchdock::host
