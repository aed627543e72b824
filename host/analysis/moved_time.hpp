// Holds two sides' stacks under common names, and takes out the time that only moved between names.
#pragma once

#include <map>

#include "analysis/causes.hpp"

namespace benchdock::host {

/// Side 0 is the baseline, and side 1 the candidate.
class PairedStacks {
 public:
  PairedStacks(ProfiledSide const& baseline, ProfiledSide const& candidate,
               std::array<double, 2> times_ns);

  /// Gives a function that was renamed its new name on both sides, and counts one that was inlined
  /// on one side as part of its caller on both.
  void cancel_moves();

  std::size_t functions() const { return names_.size(); }
  std::size_t rounds() const { return rounds_; }
  std::string const& name_of(std::size_t function) const { return names_[function]; }
  /// Returns the name that the baseline has for the function.
  std::string const& old_name_of(std::size_t function) const;

  /// Returns each function's own time in each round.
  std::vector<std::vector<double>> own_times(std::size_t side) const;
  /// Returns the function that mostly calls it, passing over those that `skips` accepts.
  std::optional<std::size_t> caller_of(std::size_t function, std::size_t side,
                                       std::function<bool(std::size_t)> const& skips = {}) const;

 private:
  struct Stack {
    std::size_t round = 0;
    std::vector<std::size_t> frames;
    double time_ns = 0;
  };
  /// A function that has time on one side only.
  struct Lone {
    std::size_t function = 0;
    std::size_t side = 0;
    std::size_t depth = 0;
  };

  std::vector<Lone> find_lone() const;
  std::vector<double> differences() const;
  std::optional<std::size_t> successor_of(Lone const& old, std::vector<Lone> const& lone) const;
  void rename(std::size_t from, std::size_t to);
  void cancel_inlining(Lone const& lone);

  std::array<ProfiledSide const*, 2> sides_;
  double time_ns_;
  std::size_t rounds_;
  std::vector<std::string> names_;
  std::array<std::vector<Stack>, 2> stacks_;
  std::map<std::size_t, std::size_t> predecessors_;
};

}  // namespace benchdock::host
