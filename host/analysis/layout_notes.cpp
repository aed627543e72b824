// Words the warnings about code layout.
#include "analysis/layout_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "stats/layouts.hpp"
#include "support/units.hpp"
#include "verdict/evidence.hpp"

namespace benchdock::host {

void note_layouts(Samples const& samples, Result& result) {
  constexpr double min_notable_range = 1.05;
  auto const count = samples.layouts.count;
  if (samples.fault && !samples.fault->backtrace.empty() && count > 1) {
    result.warnings.emplace_back(
        "its backtrace has the offsets of another code layout; --layouts 1 runs the files as they "
        "were linked");
  }
  if (!result.time_ns) return;
  std::set<std::size_t> seen;
  for (std::size_t round = 0; round < samples.series.size(); ++round) {
    if (!samples.series[round].empty()) seen.insert(round % count);
  }
  result.layouts = samples.layouts.has_fixed_code() ? 1 : std::ssize(seen);

  auto const range = layout_range(samples.series, count);
  if (!range || range->second < min_notable_range * range->first) return;
  auto const& [low, high] = result.layout_range_ns.emplace(
      TimeRange{range->first * result.time_ns->estimate, range->second * result.time_ns->estimate});
  result.warnings.push_back(fmt::format(
      "its time depends on where the linker puts its code, by {:.0f}%: from {} to {}. The time "
      "shown is the mean over the layouts",
      100 * (high / low - 1), format_time(Nanoseconds(low)), format_time(Nanoseconds(high))));
}

void warn_of_one_layout(Samples const& samples, Result& result) {
  if (!has_one_layout(samples)) return;
  auto const warning =
      samples.layouts.is_turned_off
          ? "with one code layout, a difference may only be where the linker put the code; to find "
            "out, use --layouts auto"
          : samples.layouts.fixed_file +
                " has one code layout, so a difference may only be where the linker put the code; "
                "to find out, build it "
                "with benchdock_add_plugin, or put `benchdock link --` before its link command";
  if (std::ranges::count(result.warnings, warning) == 0) result.warnings.push_back(warning);
}

}  // namespace benchdock::host
