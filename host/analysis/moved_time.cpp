// Debug information already gives an inlined function the same name on both sides. The rules here
// are for builds without it, and for renames.
#include "analysis/moved_time.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace benchdock::host {

PairedStacks::PairedStacks(ProfiledSide const& baseline, ProfiledSide const& candidate,
                           std::array<double, 2> times_ns)
    : sides_{&baseline, &candidate},
      time_ns_(times_ns[0]),
      rounds_(std::min(baseline.sampled.rounds.size(), candidate.sampled.rounds.size())) {
  std::map<std::string, std::size_t> indices;
  for (std::size_t side = 0; side < 2; ++side) {
    auto const& sampled = sides_.at(side)->sampled;
    std::vector<std::size_t> common;
    for (auto const& function : sampled.functions) {
      auto const [entry, is_new] = indices.try_emplace(function.name, names_.size());
      if (is_new) names_.push_back(function.name);
      common.push_back(entry->second);
    }
    for (std::size_t round = 0; round < rounds_; ++round) {
      for (auto const& stack : sampled.rounds[round].stacks) {
        auto& added = stacks_.at(side).emplace_back(
            Stack{round, stack.frames, stack.time_ns * times_ns.at(side)});
        for (auto& frame : added.frames) frame = common[frame];
      }
    }
  }
}

std::string const& PairedStacks::old_name_of(std::size_t function) const {
  return names_[predecessors_.contains(function) ? predecessors_.at(function) : function];
}

std::vector<std::vector<double>> PairedStacks::own_times(std::size_t side) const {
  std::vector times(names_.size(), std::vector<double>(rounds_));
  for (auto const& stack : stacks_.at(side))
    times[stack.frames.back()][stack.round] += stack.time_ns;
  return times;
}

std::vector<double> PairedStacks::differences() const {
  std::vector<double> all(names_.size());
  for (std::size_t side = 0; side < 2; ++side) {
    for (auto const& stack : stacks_.at(side))
      all[stack.frames.back()] += (side == 0 ? -1 : 1) * stack.time_ns / rounds_;
  }
  return all;
}

std::optional<std::size_t> PairedStacks::caller_of(
    std::size_t function, std::size_t side, std::function<bool(std::size_t)> const& skips) const {
  std::map<std::size_t, double> times;
  for (auto const& stack : stacks_.at(side)) {
    auto const own = std::find(stack.frames.rbegin(), stack.frames.rend(), function);
    auto const caller = std::find_if(own, stack.frames.rend(), [&](std::size_t frame) {
      return frame != function && !(skips && skips(frame));
    });
    if (caller != stack.frames.rend()) times[*caller] += stack.time_ns;
  }
  auto const most =
      std::ranges::max_element(times, {}, [](auto const& item) { return item.second; });
  return most != times.end() ? std::optional(most->first) : std::nullopt;
}

/// The result is sorted so that a caller comes before what it calls.
std::vector<PairedStacks::Lone> PairedStacks::find_lone() const {
  constexpr double min_share = 0.005;
  constexpr double max_other_share = 0.03;  // of its time on the side that has it
  std::vector<std::array<double, 2>> totals(names_.size());
  std::vector<std::size_t> depths(names_.size());
  for (std::size_t side = 0; side < 2; ++side) {
    for (auto const& stack : stacks_.at(side)) {
      for (std::size_t depth = 0; depth < stack.frames.size(); ++depth) {
        totals[stack.frames[depth]].at(side) += stack.time_ns / rounds_;
        depths[stack.frames[depth]] = depth;
      }
    }
  }
  std::vector<Lone> lone;
  for (std::size_t function = 0; function < names_.size(); ++function) {
    auto const [less, more] = std::ranges::minmax(totals[function]);
    if (more > min_share * time_ns_ && less < max_other_share * more)
      lone.push_back({function, totals[function][0] == more ? 0U : 1U, depths[function]});
  }
  std::ranges::stable_sort(lone, {}, &Lone::depth);
  return lone;
}

/// A function that is gone has a successor if a new one has the same code, or if a single new one
/// is called from where it was.
std::optional<std::size_t> PairedStacks::successor_of(Lone const& old,
                                                      std::vector<Lone> const& lone) const {
  auto const is_only_on_its_side = [&](Lone const& one) {
    return sides_.at(1 - one.side)->code_of(names_[one.function]).empty();
  };
  if (old.side != 0 || !is_only_on_its_side(old)) return std::nullopt;
  auto const caller = caller_of(old.function, 0);
  std::vector<std::size_t> in_its_place;
  for (auto const& fresh : lone) {
    if (fresh.side != 1 || predecessors_.contains(fresh.function) || !is_only_on_its_side(fresh))
      continue;
    if (sides_[1]->code_of(names_[fresh.function]) == sides_[0]->code_of(names_[old.function]))
      return fresh.function;
    if (caller_of(fresh.function, 1) == caller) in_its_place.push_back(fresh.function);
  }
  return in_its_place.size() == 1 ? std::optional(in_its_place[0]) : std::nullopt;
}

void PairedStacks::rename(std::size_t from, std::size_t to) {
  for (auto& side : stacks_) {
    for (auto& stack : side) std::ranges::replace(stack.frames, from, to);
  }
}

/// If the function's callers changed the other way round, it is inlined into them on the other
/// side.
void PairedStacks::cancel_inlining(Lone const& lone) {
  auto& stacks = stacks_.at(lone.side);
  auto const caller = caller_of(lone.function, lone.side);
  if (!caller) return;
  std::set<std::size_t> callers;
  for (auto const& stack : stacks) {
    auto const own = std::ranges::find(stack.frames, lone.function);
    if (own != stack.frames.begin() && own != stack.frames.end()) callers.insert(*std::prev(own));
  }
  auto const all = differences();
  auto const own = all[lone.function];
  double opposed = 0;
  for (auto const each : callers) opposed += std::max(0.0, lone.side == 0 ? all[each] : -all[each]);
  if (opposed >= 0.5 * std::abs(own)) {
    for (auto& stack : stacks)
      stack.frames.erase(std::remove(stack.frames.begin() + 1, stack.frames.end(), lone.function),
                         stack.frames.end());
  } else if (opposed > std::max(0.1 * std::abs(own), 0.01 * time_ns_)) {
    // It has also changed by more than was moved, so the difference is put down to it.
    rename(*caller, lone.function);
  }
}

void PairedStacks::cancel_moves() {
  auto const lone = find_lone();
  for (auto const& old : lone) {
    if (auto const successor = successor_of(old, lone)) {
      predecessors_[*successor] = old.function;
      rename(old.function, *successor);
    }
  }
  for (auto const& each : find_lone()) cancel_inlining(each);
}

}  // namespace benchdock::host
