// Takes, scores, saves and restores timings.
#include <algorithm>

#include "choose_fastest/chooser.hpp"

namespace choose_fastest {

Duration steady_time() { return std::chrono::steady_clock::now().time_since_epoch(); }

void save(pipeline::Writer& writer, Timings const& timings) {
  writer.integer(std::ssize(timings));
  for (auto const timing : timings) writer.real(timing.count());
}

Timings restore_timings(pipeline::Reader& reader, std::int64_t max_count) {
  Timings timings;
  for (auto count = reader.integer(0, max_count); count > 0; --count)
    timings.emplace_back(reader.real());
  return timings;
}

Duration score(Timings timings) {
  if (timings.size() > 1) timings.erase(timings.begin());
  auto const nearest_rank = timings.begin() + (9 * std::ssize(timings) + 9) / 10 - 1;
  std::ranges::nth_element(timings, nearest_rank);
  return *nearest_rank;
}

}  // namespace choose_fastest
