// An instance is named by the parameters that tell it from the case's others.
#include "report/leaderboard_text.hpp"

#include <fmt/format.h>

#include "model/variants.hpp"
#include "report/formatting.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

using ResultsById = std::map<std::string_view, Result const*>;

std::string place_of(Result const& result) {
  std::vector<std::string> parts;
  for (auto const& [name, value] : coordinates(result)) {
    if (!is_ranked_along(result.variants, name))
      parts.push_back((name == "@" ? name : name + ":") + value);
  }
  return join(parts, "/");
}

LeaderboardLine line_of(LeaderboardRow const& row, ResultsById const& results) {
  LeaderboardLine line{row, row.rank ? std::to_string(*row.rank) : "-"};
  auto const place = row.worst.empty() ? "" : place_of(*results.at(row.worst));
  auto const reason = first_line(row.message);
  if (is_failure(row.status)) {
    line.note = fmt::format("{} at {}: {}", name_of(row.status), place, reason);
  } else if (row.declined > 0) {
    line.note = fmt::format("declines {} of {}{}", row.declined, row.instances,
                            reason.empty() ? "" : ": " + reason);
  }
  if (!row.speedup) return line;
  line.speedup = row.variant == row.baseline ? "1x" : format_factor(*row.speedup);
  if (row.variant != row.baseline)
    line.worst = fmt::format("{:.2f}x at {}", row.worst_speedup.value(), place);
  return line;
}

void mark_shared_ranks(std::vector<LeaderboardLine>& lines) {
  for (auto& line : lines) {
    auto const has_same_rank = [&](auto const& other) { return other.row.rank == line.row.rank; };
    if (line.row.rank && std::ranges::count_if(lines, has_same_rank) > 1) line.rank.insert(0, "=");
  }
}

}  // namespace

std::vector<LeaderboardText> leaderboard_texts(Results const& run) {
  ResultsById results;
  for (auto const& result : run.results) results[result.id] = &result;
  std::vector<LeaderboardText> texts;
  for (auto const& row : leaderboard_of(run)) {
    auto const subtitle =
        fmt::format("against {}, over {}", row.baseline, count_of(row.instances, "instance"));
    if (texts.empty() || texts.back().case_name != row.case_name ||
        texts.back().subtitle != subtitle)
      texts.push_back({row.case_name, subtitle});
    texts.back().lines.push_back(line_of(row, results));
  }
  for (auto& text : texts) mark_shared_ranks(text.lines);
  return texts;
}

}  // namespace benchdock::host
