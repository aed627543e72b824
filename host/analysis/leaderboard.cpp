// Works on the logarithms of the ratios that each group has measured. The groups of a case share
// their code and its layouts, so their errors are taken to go all one way, and do not average out.
#include "analysis/leaderboard.hpp"

#include <algorithm>
#include <map>

#include "analysis/caught_variants.hpp"
#include "analysis/comparison.hpp"
#include "analysis/pareto.hpp"
#include "analysis/winners.hpp"

namespace benchdock::host {
namespace {

struct LogRatio {
  double value = 0;
  double margin = 0;  // NaN if there is no interval to trust
};

/// One variant in one group.
struct Cell {
  Result const* result = nullptr;
  LogRatio time;  // against the member that the group was compared with
  bool is_reference = false;

  bool has_time() const { return result != nullptr && result->time_ns; }
};

/// One case: for each variant, its cells by group.
struct Board {
  std::string case_name;
  std::map<std::string_view, std::size_t> groups;
  Named<std::map<std::size_t, Cell>> variants;
  double threshold = 0;
};

using Cells = std::map<std::size_t, Cell>;

std::vector<Board> boards_of(Results const& run) {
  std::map<std::string_view, Comparison const*> comparisons;
  for (auto const& comparison : run.comparisons) comparisons[comparison.candidate] = &comparison;
  std::vector<Board> boards;
  std::map<std::pair<std::string, std::string>, std::size_t> indices;
  for (auto const& result : run.results) {
    if (result.variants.empty()) continue;
    auto const [entry, is_new] =
        indices.try_emplace({shown_case(result), result.variants}, boards.size());
    if (is_new) boards.push_back({shown_case(result)});
    auto& board = boards[entry->second];
    auto const variant = variant_of(result);
    if (find_named(board.variants, variant) == nullptr)
      board.variants.emplace_back(variant, Cells{});
    auto const group = board.groups.try_emplace(result.group, board.groups.size()).first->second;
    auto& cell = (*find_named(board.variants, variant))[group] = {&result};
    auto const found = comparisons.find(result.id);
    cell.is_reference = found == comparisons.end();
    if (cell.is_reference || !found->second->ratio) continue;
    auto const& ratio = *found->second->ratio;
    cell.time = {std::log(ratio.estimate), ratio.log_half_width()};
    if (std::ranges::count(found->second->caveats, Caveat::starved) > 0) cell.time.margin = NAN;
    board.threshold = std::max(board.threshold, found->second->threshold);
  }
  // With --in-process there are times, but no comparisons.
  std::erase_if(boards, [](Board const& board) {
    return board.groups.size() < 2 ||
           std::ranges::any_of(
               board.variants,
               [](auto const& variant) {
                 return std::ranges::any_of(variant.second, [](auto const& item) {
                   return item.second.has_time() && !item.second.result->tied_with_best;
                 });
               });
  });
  return boards;
}

/// The baseline is the variant that most groups were compared with, among those that serve the
/// most.
std::pair<std::string, Cells> const& baseline_of(Board const& board) {
  return *std::ranges::max_element(board.variants, {}, [](auto const& variant) {
    std::pair<int, int> counts;
    for (auto const& [group, cell] : variant.second) {
      counts.first += cell.has_time() ? 1 : 0;
      counts.second += cell.has_time() && cell.is_reference ? 1 : 0;
    }
    return counts;
  });
}

/// A wrong answer anywhere tells more than a crash or a timeout elsewhere.
int gravity_of(Status status) { return status == Status::wrong ? 2 : is_failure(status) ? 1 : 0; }

void add_speedup(Cells const& cells, Cells const& baseline, LeaderboardRow& row) {
  LogRatio sum;
  double count = 0;
  for (auto const& [group, cell] : cells) {
    auto const against = baseline.find(group);
    if (!cell.has_time() || against == baseline.end() || !against->second.has_time()) continue;
    auto const gain = against->second.time.value - cell.time.value;
    if (!std::isfinite(gain)) continue;
    sum.value += gain;
    if (&cells != &baseline)
      sum.margin += std::hypot(cell.time.margin, against->second.time.margin);
    ++count;
    if (row.worst_speedup && *row.worst_speedup <= std::exp(gain)) continue;
    row.worst = cell.result->id;
    row.worst_speedup = std::exp(gain);
  }
  if (count == 0) return;
  auto const mean = sum.value / count;
  auto const margin = sum.margin / count;
  row.speedup = {std::exp(mean), std::exp(mean - margin), std::exp(mean + margin)};
}

LeaderboardRow row_of(Board const& board, std::pair<std::string, Cells> const& variant,
                      std::pair<std::string, Cells> const& baseline) {
  auto const instances = std::ssize(board.groups);
  LeaderboardRow row{.case_name = board.case_name,
                     .variant = variant.first,
                     .baseline = baseline.first,
                     .instances = instances,
                     .declined = instances - std::ssize(variant.second)};
  for (auto const& [group, cell] : variant.second) {
    auto const& result = *cell.result;
    row.declined += result.status == Status::skipped ? 1 : 0;
    if (row.message.empty() && result.status != Status::ok) row.message = result.message;
    if (gravity_of(result.status) <= gravity_of(row.status)) continue;
    row.status = result.status;
    row.message = result.message;
    row.worst = result.id;
  }
  if (row.declined == instances) row.status = Status::skipped;
  if (row.status == Status::ok) add_speedup(variant.second, baseline.second, row);
  return row;
}

bool is_clearly_behind(LeaderboardRow const& row, LeaderboardRow const& leader, double threshold) {
  // The leader's speed-up over the row's is the row's time over the leader's.
  return row.declined != leader.declined ||
         is_behind(leader.speedup.value(), row.speedup.value(), threshold);
}

/// A row shares the rank of the first row of its tier, so a chain of close neighbours is no tie.
void rank_rows(std::vector<LeaderboardRow>& rows, double threshold) {
  std::ranges::stable_sort(rows, {}, [](LeaderboardRow const& row) {
    return row.speedup ? std::tuple(0, row.declined, -row.speedup->estimate)
                       : std::tuple(1 + gravity_of(row.status), std::int64_t{0}, 0.0);
  });
  for (std::size_t i = 0, leader = 0; i < rows.size() && rows[i].speedup; ++i) {
    if (is_clearly_behind(rows[i], rows[leader], threshold)) leader = i;
    rows[i].rank = leader + 1;
  }
}

}  // namespace

std::vector<LeaderboardRow> leaderboard_of(Results const& run) {
  std::vector<LeaderboardRow> all;
  if (run.mode != Mode::run || run.is_tuned()) return all;
  for (auto const& board : boards_of(run)) {
    if (board.variants.size() < 2) continue;
    auto const& baseline = baseline_of(board);
    std::vector<LeaderboardRow> rows;
    for (auto const& variant : board.variants) rows.push_back(row_of(board, variant, baseline));
    rank_rows(rows, board.threshold);
    std::ranges::move(rows, std::back_inserter(all));
  }
  return all;
}

void conclude_contests(Results& run) {
  unrank_caught_variants(run);
  find_fronts(run);
  run.leaderboard = leaderboard_of(run);
  choose_winners(run);
}

}  // namespace benchdock::host
