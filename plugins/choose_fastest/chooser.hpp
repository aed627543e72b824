// The policies: whose turn is next, given the timings so far. They read no clock and no stream.
#pragma once

#include "choose_fastest/choose.hpp"

namespace choose_fastest {

using Timings = std::vector<Duration>;

void save(pipeline::Writer& writer, Timings const& timings);
Timings restore_timings(pipeline::Reader& reader, std::int64_t most);

/// The 90th percentile of the timings after the first, or the first if it is alone.
Duration score(Timings timings);

struct Turn {
  std::int64_t branch = 0;
  /// A trial is timed. Otherwise it is a run of the chosen branch.
  bool is_trial = true;
  /// How long a run lasts, and how many outputs that may be; for good if there are none.
  Duration duration{};
  std::int64_t outputs = 0;
};

class Chooser {
 public:
  virtual ~Chooser() = default;

  virtual Turn next_turn() = 0;
  /// After a whole trial: the time of each output, and the time that it took to end.
  virtual void record(std::int64_t branch, Timings const& timings, Duration ending) = 0;

  virtual void save(pipeline::Writer& writer) const = 0;
  virtual void restore(pipeline::Reader& reader) = 0;

  std::optional<std::int64_t> chosen() const {
    return chosen_ < 0 ? std::nullopt : std::optional(chosen_);
  }

 protected:
  std::int64_t chosen_ = -1;
};

std::unique_ptr<Chooser> make_once(std::int64_t branches);

/// A sample is `unit` outputs, over which a branch's cost may be uneven.
std::unique_ptr<Chooser> make_adaptive(std::int64_t branches, std::int64_t unit,
                                       std::uint64_t seed);

}  // namespace choose_fastest
