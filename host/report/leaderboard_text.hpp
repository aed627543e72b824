// Words the leaderboard, so that every format tells it alike. The text is not escaped.
#pragma once

#include "analysis/leaderboard.hpp"

namespace benchdock::host {

struct LeaderboardLine {
  LeaderboardRow row;
  std::string rank;     // such as "2", "=3" if it is shared, or "-"
  std::string speedup;  // such as "2.41x [2.39, 2.44]"
  std::string worst;    // such as "1.80x at rows:1/cols:1000"
  std::string note;     // the failure and its place, or how many instances it declines
};

struct LeaderboardText {
  std::string case_name;
  std::string subtitle;  // such as "against reference, over 8 instances"
  std::vector<LeaderboardLine> lines;
};

std::vector<LeaderboardText> leaderboard_texts(Results const& run);

}  // namespace benchdock::host
