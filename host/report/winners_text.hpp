// Words what `tune` has chosen, so that every format tells it alike. The text is not escaped.
#pragma once

#include "model/results.hpp"

namespace benchdock::host {

struct WinnerLine {
  std::string group;
  std::string shape;    // such as "m:64/n:64"
  std::string variant;  // "-" if the group has no winner
  std::string time;
  std::string rate;   // such as "112 GFLOP/s"
  std::string share;  // such as "87% of peak arithmetic"
  std::string note;   // those that tie with it, or why there is no winner
};

struct WinnersText {
  std::string case_name;
  std::vector<WinnerLine> lines;
  std::string single_choice;  // a sentence on what one variant for all the groups would lose
};

inline constexpr std::array winner_titles{"shape", "winner", "time", "rate", "of the limit", ""};

std::vector<WinnersText> winners_texts(Results const& run);

}  // namespace benchdock::host
