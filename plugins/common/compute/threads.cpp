// Runs work on a given number of oneTBB's threads, so that callers need not include oneTBB.
#include "common/compute/threads.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <map>

namespace compute {

void with_threads(int threads, std::function<void()> const& work) {
  // Arenas are cached because one takes microseconds to make. The thread count is capped because
  // oneTBB prints a warning if it exceeds the number of CPUs.
  thread_local std::map<int, tbb::task_arena> arenas;
  static int const cpus = tbb::info::default_concurrency();
  threads = std::clamp(threads, 1, cpus);
  arenas.try_emplace(threads, threads).first->second.execute(work);
}

void for_ranges(int threads, Sharing sharing, std::int64_t count,
                std::function<void(std::int64_t, std::int64_t)> const& work) {
  if (threads <= 1 || count <= 1) return work(0, count);
  with_threads(threads, [&] {
    tbb::blocked_range<std::int64_t> const all(0, count);
    auto const body = [&](auto const& range) { work(range.begin(), range.end()); };
    if (sharing == Sharing::fixed) return tbb::parallel_for(all, body, tbb::static_partitioner());
    tbb::parallel_for(all, body);
  });
}

}  // namespace compute
