// Compares times, speed-ups and other metrics with their limits, and words the outcome.
#include "analysis/expectations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/verdict_message.hpp"
#include "model/id.hpp"
#include "model/metric_table.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

Expectation judge_max_time(Seconds limit, Result const& result) {
  auto const expected = "expected at most " + duration_text(limit);
  if (!result.time_ns)
    return {"max_time", false, fmt::format("{}, but it is {}", expected, name_of(result.status))};
  Nanoseconds const time(result.time_ns->estimate);
  return {"max_time", time <= limit, expected + ", found " + format_time(time)};
}

Expectation judge_bound(Bound const& bound, Result const& result) {
  auto const all = metrics_of(result);
  auto const* const value = find_named(all, bound.metric);
  auto const unit = bound.unit.empty() && value != nullptr ? value->unit : bound.unit;
  auto const expected = fmt::format("expected at {} {}", bound.is_max ? "most" : "least",
                                    format_quantity(bound.limit, unit));
  auto const missed = [&](std::string const& reason) {
    return Expectation{bound.metric, false, expected + ", but " + reason};
  };
  if (result.status != Status::ok) return missed(fmt::format("it is {}", name_of(result.status)));
  if (value == nullptr) {
    std::vector<std::string> names;
    for (auto const& [name, other] : all) names.push_back(name);
    return missed(find_builtin(bound.metric) != nullptr
                      ? "it could not be measured"
                      : "it has no such metric" + suggest(bound.metric, names));
  }
  auto const of_limit = scale_of(unit);
  // A counter with no unit may well count bytes.
  auto const own_unit =
      value->unit.empty() && of_limit.base.starts_with('B') ? of_limit.base : value->unit;
  auto const own = scale_of(own_unit);
  if (own.base != of_limit.base)
    return missed(own_unit.empty() ? "it has no unit" : "its unit is " + own_unit);
  auto const found = tidy_decimal(value->mean.estimate * own.factor);
  auto const limit = tidy_decimal(bound.limit * of_limit.factor);
  return {bound.metric, bound.is_max ? found <= limit : found >= limit,
          expected + ", found " + format_quantity(value->mean.estimate, own_unit)};
}

/// Returns nothing for the baseline itself, as long as there is a variant to judge against it.
std::optional<Expectation> judge_speedup(Group const& group, SequentialComparison const& sequential,
                                         bool took_turns, std::span<Result const> results,
                                         std::size_t member, std::string const& baseline_id) {
  auto const& members = group.members;
  auto const wanted = *find_named(members[member].expect.min_speedups, baseline_id);
  auto const expected = fmt::format("expected a speed-up of at least {}", wanted);
  auto const missed = [&](std::string const& reason) {
    return Expectation{"min_speedup", false, expected + ", but " + reason};
  };
  std::size_t const baseline =
      std::ranges::find(members, baseline_id,
                        [](Instance const& other) { return without_settings(other.id); }) -
      members.begin();
  if (baseline == member) {
    auto const sharing = std::ranges::count_if(members, [&](Instance const& other) {
      return find_named(other.expect.min_speedups, baseline_id) != nullptr;
    });
    if (sharing > 1) return std::nullopt;
    return missed("this is the baseline, and no other variant is selected");
  }
  if (baseline == members.size()) return missed("the baseline " + baseline_id + " is not selected");
  if (!results[member].time_ns)
    return missed(fmt::format("it is {}", name_of(results[member].status)));
  if (!results[baseline].time_ns)
    return missed(
        fmt::format("the baseline {} is {}", baseline_id, name_of(results[baseline].status)));
  if (!took_turns) return missed("a run in one process gives no ratios");
  auto const decision = decide(evidence_between(sequential, baseline, member), sequential.policy);
  if (decision.is_doubted) return missed(message_for(decision, true, false));
  auto const found = 1 / decision.ratio.estimate;
  return Expectation{"min_speedup", found >= wanted,
                     fmt::format("{}{}, found {:.3g}", expected,
                                 baseline == group.baseline ? "" : " over " + baseline_id, found)};
}

}  // namespace

std::optional<double> speedup_over_baseline(Group const& group, std::size_t member) {
  if (!group.baseline) return std::nullopt;
  auto const* const speedup = find_named(group.members[member].expect.min_speedups,
                                         without_settings(group.members[*group.baseline].id));
  return speedup != nullptr ? std::optional(*speedup) : std::nullopt;
}

void judge_expectations(Group const& group, SequentialComparison const& sequential, bool took_turns,
                        std::span<Result> members) {
  for (std::size_t i = 0; i < members.size(); ++i) {
    auto const& expect = group.members[i].expect;
    auto& outcomes = members[i].expectations;
    if (expect.max_time) outcomes.push_back(judge_max_time(*expect.max_time, members[i]));
    for (auto const& bound : expect.bounds) outcomes.push_back(judge_bound(bound, members[i]));
    for (auto const& [baseline, speedup] : expect.min_speedups) {
      if (auto outcome = judge_speedup(group, sequential, took_turns, members, i, baseline))
        outcomes.push_back(std::move(*outcome));
    }
  }
}

}  // namespace benchdock::host
