// The interface of the policies, which choose the next branch from the timings so far. A policy
// reads no clock and no stream.
#pragma once

#include "choose_fastest/choose.hpp"

namespace choose_fastest {

using Timings = std::vector<Duration>;

void save(pipeline::Writer& writer, Timings const& timings);
Timings restore_timings(pipeline::Reader& reader, std::int64_t max_count);

/// Returns the 90th percentile of the timings, ignoring the first unless it is the only one.
Duration score(Timings timings);

/// A period in which one branch reads the input.
struct Turn {
  std::int64_t branch = 0;
  /// True for a trial, which is timed. False for a run of the chosen branch.
  bool is_trial = true;
  /// For a run: how long it lasts, and about how many outputs fit in that time. If `outputs` is 0,
  /// the run never ends.
  Duration duration{};
  std::int64_t outputs = 0;
};

class Chooser {
 public:
  virtual ~Chooser() = default;

  virtual Turn next_turn() = 0;
  /// Records a complete trial: the time of each output, and the time that closing the branch took.
  virtual void record(std::int64_t branch, Timings const& timings, Duration close_time) = 0;

  virtual void save(pipeline::Writer& writer) const = 0;
  virtual void restore(pipeline::Reader& reader) = 0;

  std::optional<std::int64_t> chosen() const {
    return chosen_ < 0 ? std::nullopt : std::optional(chosen_);
  }

 protected:
  std::int64_t chosen_ = -1;
};

std::unique_ptr<Chooser> make_once(std::int64_t branches);

/// Makes the adaptive policy. Each sample is the total time of `unit` outputs, because a branch's
/// cost may be uneven among them.
std::unique_ptr<Chooser> make_adaptive(std::int64_t branches, std::int64_t unit,
                                       std::uint64_t seed);

}  // namespace choose_fastest
