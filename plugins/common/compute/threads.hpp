// Runs work on a given number of oneTBB's threads, so that callers need not include oneTBB.
#pragma once

#include <cstdint>
#include <functional>

namespace compute {

/// Runs `work` so that the oneTBB calls inside it use at most `threads` threads, including the
/// calling thread.
void with_threads(int threads, std::function<void()> const& work);

enum class Sharing {
  balanced,  // A thread that is done takes work from a slower one.
  fixed,     // Each thread gets the same range on every call, which it may still have cached.
};

/// Calls `work(begin, end)` on ranges that together cover [0, count) once.
void for_ranges(int threads, Sharing sharing, std::int64_t count,
                std::function<void(std::int64_t, std::int64_t)> const& work);

}  // namespace compute
