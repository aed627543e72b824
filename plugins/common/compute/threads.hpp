// Runs work on a given number of oneTBB's threads, without its headers.
#pragma once

#include <cstdint>
#include <functional>

namespace compute {

/// Runs `work` so that the oneTBB calls inside it use at most `threads`, this one among them.
void with_threads(int threads, std::function<void()> const& work);

/// Calls `work(begin, end)` on ranges that together cover [0, count) once.
void for_ranges(int threads, std::int64_t count,
                std::function<void(std::int64_t, std::int64_t)> const& work);

}  // namespace compute
