// The marks have the very times that the program was given, so the right sum fits almost exactly.
#include "worker/children/timed_marks.hpp"

#include <algorithm>
#include <cmath>

#include "worker/runtime/heap_counts.hpp"

namespace benchdock::host {

std::optional<HeapUse> use_while_timed(HeapPage const& page, double timed_ns, double tolerance) {
  // The program may read its clock a few more times before it reports.
  constexpr std::int64_t max_later_marks = 4;
  auto const oldest = std::max<std::int64_t>(0, page.mark_count - heap_marks_kept);
  std::optional<HeapUse> best;
  auto least_error = tolerance * timed_ns + 1;
  for (std::int64_t later = 0; later <= max_later_marks; ++later) {
    HeapUse use{};
    double sum_ns = 0;
    for (auto last = page.mark_count - 1 - later; last > oldest && sum_ns < timed_ns; last -= 2) {
      auto const& start = page.marks[(last - 1) % heap_marks_kept];
      auto const& end = page.marks[last % heap_marks_kept];
      add_stretch(start.use, end.use, use);
      sum_ns += static_cast<double>(end.time_ns - start.time_ns);
      // Of two that fit about as well, the one that ends later is the likelier.
      if (auto const error = std::abs(sum_ns - timed_ns);
          error < least_error / (best && later > 0 ? 10 : 1)) {
        least_error = error;
        best = use;
      }
    }
  }
  return best;
}

}  // namespace benchdock::host
