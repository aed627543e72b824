// Each new group takes the place of the first group that gave it a member.
#include "planning/ranking.hpp"

#include "model/id.hpp"
#include "model/results.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns the cases that the globs match, in the order of the globs and then of the plan.
std::vector<std::string> cases_of(CaseRanking const& ranking, MissingCases missing,
                                  std::vector<Group> const& groups, Diagnostics& diagnostics) {
  std::vector<std::string> planned;
  for (auto const& group : groups) {
    auto const& name = group.members.front().case_name;
    if (group.variants != ranked_cases && std::ranges::count(planned, name) == 0)
      planned.push_back(name);
  }
  std::vector<std::string> cases;
  CaseRanking unmatched;
  for (auto const& glob : ranking) {
    bool matches_any = false;
    for (auto const& name : planned) {
      if (!glob_matches(glob->text, name) &&
          !glob_matches(glob->text, name.substr(name.find('/') + 1)))
        continue;
      matches_any = true;
      if (std::ranges::count(cases, name) == 0) cases.push_back(name);
    }
    if (!matches_any) unmatched.push_back(glob);
  }
  // A filter that leaves none of the cases has set the whole ranking aside, which needs no warning.
  if (cases.empty() && missing == MissingCases::are_left_out) return cases;
  for (auto const& glob : unmatched) {
    auto choices = planned;
    for (auto& name : choices)
      name.erase(0, glob->text.find('/') == std::string::npos ? name.find('/') + 1 : 0);
    auto const message = "no selected case is left to rank as " + in_quotes(glob->text) +
                         suggest(glob->text, choices);
    if (missing == MissingCases::are_mistakes) throw Diagnostic(glob->location, message);
    diagnostics.warn(glob->location, message);
  }
  if (cases.size() < 2 && missing == MissingCases::are_mistakes)
    throw Diagnostic(ranking.front()->location,
                     "a ranking needs two cases or more, and this has only " + cases.front());
  return cases;
}

void regroup(std::vector<std::string> const& cases, std::vector<Group>& groups) {
  auto const place_of = [&](Instance const& member) {
    return std::ranges::find(cases, member.case_name) - cases.begin();
  };
  auto const is_ranked = [&](Group const& group) {
    return group.variants != ranked_cases && place_of(group.members.front()) < std::ssize(cases);
  };
  auto common = std::ranges::find_if(groups, is_ranked)->members.front().params;
  for (auto const& group : groups) {
    if (!is_ranked(group)) continue;
    std::erase_if(common, [&](auto const& param) {
      return find_named(group.members.front().params, param.first) == nullptr;
    });
  }

  std::vector<Group> regrouped;
  std::map<std::pair<std::string, Settings const*>, std::size_t> indices;
  for (auto& group : groups) {
    if (!is_ranked(group)) {
      regrouped.push_back(std::move(group));
      continue;
    }
    for (auto& member : group.members) {
      for (auto& [name, value] : common) value = *find_named(member.params, name);
      auto const name = make_id(cases.front(), common).append(settings_suffix(member.id));
      auto const [entry, is_new] =
          indices.try_emplace({name, group.settings.get()}, regrouped.size());
      if (is_new)
        regrouped.push_back({.name = name, .variants = ranked_cases, .settings = group.settings});
      if (!group.tradeoff.empty()) regrouped[entry->second].tradeoff = group.tradeoff;
      regrouped[entry->second].members.push_back(std::move(member));
    }
  }
  for (auto const& [key, index] : indices)
    std::ranges::stable_sort(regrouped[index].members, {}, place_of);
  groups = std::move(regrouped);
}

}  // namespace

void rank_cases(CaseRanking const& ranking, MissingCases missing, std::vector<Group>& groups,
                Diagnostics& diagnostics) {
  diagnostics.attempt([&] {
    auto const cases = cases_of(ranking, missing, groups, diagnostics);
    if (cases.size() < 2) return;
    regroup(cases, groups);
    auto const has_several = [&](Group const& group) {
      return std::ranges::count(cases, group.members.front().case_name) > 0 &&
             group.members.front().case_name != group.members.back().case_name;
    };
    if (std::ranges::none_of(groups, has_several))
      diagnostics.warn(
          ranking.front()->location,
          "no two of these cases have the same parameters and settings, so nothing is ranked");
  });
}

}  // namespace benchdock::host
