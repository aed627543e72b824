// It works from the results alone, as a variant may lose its rank to a group of another shard.
#include "analysis/pareto.hpp"

#include <algorithm>
#include <map>

#include "model/metric_table.hpp"
#include "model/settings.hpp"
#include "verdict/metric_evidence.hpp"

namespace benchdock::host {
namespace {

struct Contender {
  Result* result = nullptr;
  std::vector<MetricValue> values;  // in the order of its trade-off
};

/// Times are those relative to the group's reference, in which the machine's drift has cancelled.
Contender contender_of(Result& result, Comparison const* comparison, bool took_turns) {
  Contender contender{&result};
  auto const all = metrics_of(result);
  for (auto const& name : result.tradeoff) {
    auto& value = contender.values.emplace_back(*find_named(all, name));
    if (name != time_name || !took_turns) continue;
    value.mean =
        comparison != nullptr ? comparison->ratio.value_or(Interval{1}) : Interval{1, 1, 1};
    if (comparison != nullptr) value.threshold = comparison->threshold;
  }
  return contender;
}

bool dominates(Contender const& one, Contender const& other) {
  bool is_ahead = false;
  for (std::size_t i = 0; i < one.values.size(); ++i) {
    auto const& own = one.values[i];
    auto const& its = other.values[i];
    auto const lead =
        (own.better == Better::lower ? -1 : 1) * (own.mean.estimate - its.mean.estimate);
    if (!std::isfinite(own.mean.estimate) || !std::isfinite(its.mean.estimate)) {
      if (lead < 0) return false;
      is_ahead = is_ahead || lead > 0;
      continue;
    }
    auto const threshold = own.threshold.value_or(its.threshold.value_or(Settings{}.threshold));
    auto const [difference, evidence] = evidence_on({.better = own.better}, own, its);
    // A noisy metric is as good if it is within the threshold.
    auto const slack = difference.is_exact ? 0 : threshold * difference.scale;
    if (lead < -std::max({slack, own.resolution, its.resolution})) return false;
    is_ahead = is_ahead || decide(evidence, {threshold}).is_behind;
  }
  return is_ahead;
}

}  // namespace

std::string obstacle_to_tradeoff(Result const& result) {
  auto const all = metrics_of(result);
  for (auto const& name : result.tradeoff) {
    auto const* const value = find_named(all, name);
    if (value == nullptr) return "it has no metric " + name;
    if (std::isnan(value->mean.estimate)) return "its " + name + " is not a number";
    if (value->better == Better::unknown)
      return "nothing says whether a lower or a higher " + name +
             " is better; give `better` for it under `metrics`";
  }
  return "";
}

void find_fronts(Results& run) {
  std::map<std::string_view, Comparison const*> comparisons;
  for (auto const& comparison : run.comparisons) comparisons[comparison.candidate] = &comparison;
  std::map<std::string_view, std::vector<Contender>> groups;
  for (auto& result : run.results) {
    if (result.tradeoff.empty() || run.mode != Mode::run) continue;
    result.pareto = false;
    if (result.rank && obstacle_to_tradeoff(result).empty()) {
      groups[result.group].push_back(
          contender_of(result, comparisons[result.id], result.tied_with_best.has_value()));
    }
  }
  for (auto const& group : groups) {
    for (auto const& one : group.second) {
      one.result->pareto = std::ranges::none_of(group.second, [&](Contender const& other) {
        return other.result->tradeoff == one.result->tradeoff && dominates(other, one);
      });
    }
  }
}

}  // namespace benchdock::host
