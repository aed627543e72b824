// A function's difference is estimated as a time's is, from the spread between paired rounds.
#include "analysis/causes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "analysis/moved_time.hpp"
#include "stats/estimate.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// The chance that any interval of one comparison misses, shared among its larger functions.
constexpr double cause_error_rate = 0.05;
/// A smaller part of the whole difference is not worth naming.
constexpr double min_part_of_difference = 0.05;

double samples_of(SampledRounds const& sampled) {
  double samples = 0;
  for (auto const& round : sampled.rounds) samples += round.samples;
  return samples;
}

/// Returns how far the interval of the mean difference reaches. Few rounds can agree by chance, so
/// it is never less than what counting `samples_ns` as the time of one sample allows.
double reach_of(std::vector<double> const& before, std::vector<double> const& after,
                std::array<double, 2> samples_ns, double error_rate) {
  std::vector<double> differences(before.size());
  std::ranges::transform(after, before, differences.begin(), std::minus());
  auto const spread = with_error(1, differences);
  auto const counting = std::sqrt(mean_of(before) * samples_ns[0] + mean_of(after) * samples_ns[1]);
  return std::max(critical_t(spread.degrees_of_freedom, error_rate) * spread.relative_error,
                  critical_t(1000, error_rate) * counting);
}

CodeChange change_in(std::string const& old_name, std::string const& name,
                     ProfiledSide const& baseline, ProfiledSide const& candidate) {
  using enum CodeChange;
  auto const before = baseline.code_of(old_name);
  auto const after = candidate.code_of(name);
  if (before == after) return same;
  if (before.empty() || old_name != name) return added;
  if (after.empty()) return removed;
  return before.starts_with(whole_file_mark) || after.starts_with(whole_file_mark) ? unknown
                                                                                   : changed;
}

bool is_users(std::string const& file) { return !file.empty() && !file.starts_with("/usr/"); }

/// Returns the changed function of the user's that most of the cause's time is nearest to. `side`
/// is the one on which the cause takes longer.
std::optional<CallSite> origin_of(std::string const& cause, SampledRounds const& side,
                                  std::function<bool(std::string const&)> const& has_changed) {
  std::map<CallSite const*, double> shares;
  for (auto const& round : side.rounds) {
    for (auto const& [frames, share] : round.stacks) {
      if (side.functions[frames.back()].name != cause) continue;
      for (auto i = frames.size() - 1; i-- > 0;) {
        auto const call = side.calls.find({frames[i], frames[i + 1]});
        if (call == side.calls.end() || !is_users(call->second.file) ||
            !has_changed(call->second.function))
          continue;
        shares[&call->second] += share;
        break;
      }
    }
  }
  if (shares.empty()) return std::nullopt;
  return *std::ranges::max_element(shares, {}, [](auto const& item) { return item.second; })->first;
}

void describe_cause(Cause& cause, std::size_t function, PairedStacks const& stacks,
                    ProfiledSide const& baseline, ProfiledSide const& candidate) {
  bool const has_grown = cause.difference_ns.estimate > 0;
  auto const info_of = [&](std::size_t index) {
    auto const* const found = find_by_name(candidate.sampled.functions, stacks.name_of(index));
    return found != nullptr ? found
                            : find_by_name(baseline.sampled.functions, stacks.name_of(index));
  };
  auto const& info = *info_of(function);
  cause.function = info.name;
  cause.object = info.object;
  cause.file = info.file;
  if (info.line > 0) cause.line = info.line;
  auto const is_passed_over = [&](std::size_t index) {
    return info.is_system && info_of(index)->is_system;
  };
  if (auto const caller = stacks.caller_of(function, has_grown ? 1 : 0, is_passed_over))
    cause.caller = stacks.name_of(*caller);

  auto const& old_name = stacks.old_name_of(function);
  if (old_name != info.name) cause.replaces = old_name;
  cause.code = change_in(old_name, info.name, baseline, candidate);
  if (cause.code != CodeChange::same && is_users(cause.file)) return;
  cause.origin =
      origin_of(has_grown ? info.name : old_name, (has_grown ? candidate : baseline).sampled,
                [&](std::string const& name) {
                  auto const change = change_in(name, name, baseline, candidate);
                  return change != CodeChange::same && change != CodeChange::unknown;
                });
}

}  // namespace

Profile make_profile(SampledRounds const& sampled, double time_ns) {
  auto const samples = samples_of(sampled);
  std::map<std::vector<std::size_t>, double> stacks;
  for (auto const& round : sampled.rounds) {
    for (auto const& stack : round.stacks)
      stacks[stack.frames] += stack.time_ns * time_ns * round.samples / samples;
  }
  auto functions = sampled.functions;
  for (auto const& [frames, time] : stacks) {
    functions[frames.back()].self_ns += time;
    for (auto const frame : std::set(frames.begin(), frames.end()))
      functions[frame].total_ns += time;
  }
  std::vector<std::size_t> order(functions.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](std::size_t i) { return functions[i].self_ns; });
  Profile profile{.samples = std::llround(samples)};
  std::vector<std::size_t> new_indices(order.size());
  for (auto const i : order) {
    new_indices[i] = profile.functions.size();
    profile.functions.push_back(functions[i]);
  }
  for (auto const& [frames, time] : stacks) {
    for (auto& frame : profile.stacks.emplace_back(ProfiledStack{frames, time}).frames)
      frame = new_indices[frame];
  }
  return profile;
}

std::vector<Cause> find_causes(ProfiledSide const& baseline, ProfiledSide const& candidate,
                               double baseline_ns, Interval const& ratio, double threshold) {
  std::array const times{baseline_ns, baseline_ns * ratio.estimate};
  PairedStacks stacks(baseline, candidate, times);
  if (stacks.rounds() < 2) return {};
  stacks.cancel_moves();
  auto const before = stacks.own_times(0);
  auto const after = stacks.own_times(1);
  double large_functions = 0;
  for (std::size_t i = 0; i < stacks.functions(); ++i)
    large_functions += std::max(mean_of(before[i]), mean_of(after[i])) > 0.01 * baseline_ns ? 1 : 0;
  std::array const samples_ns{times[0] / samples_of(baseline.sampled),
                              times[1] / samples_of(candidate.sampled)};
  auto const min_difference =
      std::max(threshold * baseline_ns / 2, min_part_of_difference * std::abs(times[1] - times[0]));

  std::vector<Cause> causes;
  for (std::size_t i = 0; i < stacks.functions(); ++i) {
    Cause cause{.baseline_ns = mean_of(before[i]), .candidate_ns = mean_of(after[i])};
    auto const difference = cause.candidate_ns - cause.baseline_ns;
    if (std::abs(difference) < min_difference) continue;
    // The candidate's times are scaled by the ratio, and so share its error.
    auto const reach =
        std::hypot(reach_of(before[i], after[i], samples_ns,
                            cause_error_rate / std::max(large_functions, 1.0)),
                   ratio.has_ends() ? cause.candidate_ns * ratio.relative_half_width() : 0);
    if (std::abs(difference) <= reach) continue;
    cause.difference_ns = {difference, difference - reach, difference + reach};
    describe_cause(cause, i, stacks, baseline, candidate);
    causes.push_back(std::move(cause));
  }
  std::ranges::stable_sort(causes, std::greater(), [](Cause const& cause) {
    return std::abs(cause.difference_ns.estimate);
  });
  return causes;
}

}  // namespace benchdock::host
