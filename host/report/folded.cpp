// Writes profiles as folded stacks, which flamegraph.pl, speedscope and their like read. A line is
// the frames, joined by semicolons, and then the picoseconds of one iteration.
#include <fmt/format.h>
#include <algorithm>

#include "report/formats.hpp"
#include "report/formatting.hpp"
#include "support/escape.hpp"

namespace benchdock::host {

std::string render_folded(std::span<Results const> runs) {
  auto const frame = [](std::string const& name) {
    auto text = printable(name);
    std::ranges::replace(text, ';', ':');
    return text;
  };
  std::string text;
  for (auto const& run : runs) {
    for (auto const& result : run.results) {
      if (!result.profile) continue;
      for (auto const& stack : result.profile->stacks) {
        text += frame(full_name(result));
        for (auto const index : stack.frames)
          text += ";" + frame(result.profile->functions[index].name);
        text += fmt::format(" {:.0f}\n", std::max(1.0, 1000 * stack.time_ns));
      }
    }
  }
  return text;
}

}  // namespace benchdock::host
