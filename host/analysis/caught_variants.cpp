// Ranks are mended from the results alone, as the groups of a case may come from several shards.
#include "analysis/caught_variants.hpp"

#include <algorithm>
#include <map>

#include "analysis/comparison.hpp"
#include "analysis/leaderboard.hpp"

namespace benchdock::host {
namespace {

using ComparisonOfId = std::map<std::string_view, Comparison const*>;

/// Closes the gaps in a group's ranks. If its best has gone, the ties are found again.
void close_ranks(std::vector<Result*> ranked, ComparisonOfId const& comparisons) {
  std::ranges::sort(ranked, {}, &Result::rank);
  bool const has_new_best = ranked.front()->rank != 1;
  double threshold = 0;
  // The member that the others were compared with has no comparison of its own.
  auto const ratio_of = [&](Result const& result) {
    auto const found = comparisons.find(result.id);
    if (found == comparisons.end()) return Interval{1, 1, 1};
    threshold = found->second->threshold;
    return found->second->ratio.value_or(Interval{1});
  };
  auto const best = ratio_of(*ranked.front());
  for (std::int64_t rank = 0; auto* const result : ranked) {
    result->rank = ++rank;
    auto const own = ratio_of(*result);
    if (has_new_best && result->tied_with_best)
      result->tied_with_best = !is_behind(own, best, threshold);
  }
}

}  // namespace

void unrank_caught_variants(Results& run) {
  auto const key_of = [](Result const& result) {
    return std::array{shown_case(result), result.variants, variant_of(result)};
  };
  std::map<std::array<std::string, 3>, Result const*> caught;
  for (auto const& result : run.results) {
    if (result.status == Status::wrong && !result.variants.empty())
      caught.try_emplace(key_of(result), &result);
  }
  if (caught.empty()) return;

  std::map<std::string_view, std::vector<Result*>> groups;
  for (auto& result : run.results) {
    if (!result.rank) continue;
    auto const found = caught.find(key_of(result));
    if (found == caught.end()) {
      groups[result.group].push_back(&result);
      continue;
    }
    result.rank.reset();
    if (result.tied_with_best) result.tied_with_best = false;
    result.warnings.push_back("it has no rank, because " + found->second->id + " is wrong");
  }
  ComparisonOfId comparisons;
  for (auto const& comparison : run.comparisons) comparisons[comparison.candidate] = &comparison;
  for (auto const& [name, ranked] : groups) close_ranks(ranked, comparisons);
}

}  // namespace benchdock::host
