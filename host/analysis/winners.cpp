// A library gains from having few variants to compile, so among ties the one that could win in the
// most groups is chosen.
#include "analysis/winners.hpp"

#include <map>
#include <set>

#include "model/id.hpp"
#include "model/variants.hpp"
#include "support/configuration.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// A variant that cannot be told from the fastest may take its place if it seems no slower than
/// this.
constexpr double max_cost_of_a_tie = 1.015;

using Entrants = std::vector<Result const*>;

/// The groups of one case that are ranked along the same parameters.
struct Contest {
  std::vector<Entrants> groups;
  std::set<std::string> failed;  // variants
};

double time_of(Result const* result) { return result->time_ns.value().estimate; }

std::vector<Contest> contests_of(Results const& run) {
  std::vector<Contest> contests;
  std::map<std::pair<std::string, std::string>, std::size_t> contest_indices;
  std::map<std::string_view, std::size_t> group_indices;
  for (auto const& result : run.results) {
    if (!result.finalist || result.variants.empty()) continue;
    auto const index =
        contest_indices.try_emplace({shown_case(result), result.variants}, contests.size())
            .first->second;
    auto& contest = index == contests.size() ? contests.emplace_back() : contests[index];
    auto const group = group_indices.try_emplace(result.group, contest.groups.size()).first->second;
    contest.groups.resize(std::max(contest.groups.size(), group + 1));
    if (result.time_ns) contest.groups[group].push_back(&result);
    if (is_failure(result.status)) contest.failed.insert(variant_of(result));
  }
  return contests;
}

/// Returns the fastest finalist that has failed nowhere, followed by those that tie with it.
Entrants leaders_of(Entrants group, Contest const& contest) {
  std::erase_if(group, [&](Result const* result) {
    return !result->rank || contest.failed.contains(variant_of(*result));
  });
  std::ranges::sort(group, {}, &Result::rank);
  if (group.empty()) return group;
  std::erase_if(group, [fastest = group.front()](Result const* result) {
    return result != fastest && result->tied_with_best != true;
  });
  return group;
}

Params choice_of(Result const& result) {
  auto params = result.defines;
  for (auto const& [name, value] : result.params) {
    if (name != "impl" && is_ranked_along(result.variants, name)) set_named(params, name, value);
  }
  return params;
}

/// Returns the settings that the group's name ends with, as in @threads:2.
Params settings_in(std::string const& group) {
  Params settings;
  for (auto const& part : split(settings_suffix(group), '@')) {
    if (auto const colon = part.find(':'); colon != std::string::npos)
      settings.emplace_back(part.substr(0, colon), typed_define(part.substr(colon + 1)));
  }
  return settings;
}

Winner winner_among(Entrants const& leaders, Result const& chosen) {
  Winner winner{shown_case(chosen), chosen.group,      chosen.id,
                variant_of(chosen), choice_of(chosen), chosen.params};
  std::erase_if(winner.shape,
                [&](auto const& param) { return is_ranked_along(chosen.variants, param.first); });
  for (auto const& [name, value] : settings_in(chosen.group)) {
    if (find_named(winner.shape, name) == nullptr) winner.shape.emplace_back(name, value);
  }
  for (auto const* const other : leaders) {
    if (other != &chosen) winner.tied.push_back(variant_of(*other));
  }
  return winner;
}

/// `winners` has one for each group.
std::optional<SingleChoice> single_choice_of(Contest const& contest, Entrants const& winners) {
  std::map<std::string, Entrants> by_variant;
  for (auto const& group : contest.groups) {
    for (auto const* const result : group) by_variant[variant_of(*result)].push_back(result);
  }
  std::optional<SingleChoice> best;
  for (auto const& [variant, results] : by_variant) {
    auto const finals = std::ranges::count(results, true, &Result::finalist);
    if (results.size() < winners.size() || finals == 0 || contest.failed.contains(variant))
      continue;
    SingleChoice choice{.case_name = shown_case(*results[0]),
                        .variant = variant,
                        .params = choice_of(*results[0]),
                        .worst = results[0]->group,
                        .confirmed = finals == std::ssize(results)};
    double log_sum = 0;
    for (std::size_t i = 0; i < winners.size(); ++i) {
      auto const ratio = std::max(time_of(results[i]) / time_of(winners[i]), 1.0);
      log_sum += std::log(ratio);
      if (ratio - 1 > choice.worst_loss)
        std::tie(choice.worst_loss, choice.worst) = std::pair(ratio - 1, results[i]->group);
    }
    choice.loss = std::expm1(log_sum / static_cast<double>(winners.size()));
    if (!best || choice.loss < best->loss) best = std::move(choice);
  }
  return best;
}

void decide_contest(Contest const& contest, Results& run) {
  auto const may_win = [](Entrants const& leaders, Result const* result) {
    return time_of(result) <= max_cost_of_a_tie * time_of(leaders.front());
  };
  std::vector<Entrants> all_leaders;
  std::map<std::string, int> chances;
  for (auto const& group : contest.groups) {
    auto const& leaders = all_leaders.emplace_back(leaders_of(group, contest));
    for (auto const* const result : leaders)
      chances[variant_of(*result)] += may_win(leaders, result) ? 1 : 0;
  }
  Entrants winners;
  for (auto const& leaders : all_leaders) {
    if (leaders.empty()) continue;
    winners.push_back(std::ranges::max(leaders, {}, [&](Result const* result) {
      return may_win(leaders, result) ? chances[variant_of(*result)] : 0;
    }));
    run.winners.push_back(winner_among(leaders, *winners.back()));
  }
  if (winners.size() < 2 || winners.size() < contest.groups.size()) return;
  if (auto choice = single_choice_of(contest, winners))
    run.single_choices.push_back(std::move(*choice));
}

}  // namespace

void choose_winners(Results& run) {
  run.winners.clear();
  run.single_choices.clear();
  for (auto const& contest : contests_of(run)) decide_contest(contest, run);
}

}  // namespace benchdock::host
