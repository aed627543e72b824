// Times a body on several threads at once.
#pragma once

#include <benchdock/detail/thread_team.hpp>
#include <benchdock/state.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// Calls `body(thread)` on each of `threads` threads at once, with `thread` from 0. The time is the
/// latency of one call, and rates are totals over all threads; give items and bytes for one call.
template <class Body>
void measure_threads(State& state, int threads, Body&& body) {
  if constexpr (std::is_invocable_v<Body&, int>) {
    if (threads < 1) return detail::raise(BD_ERROR, "measure_threads needs at least one thread");
    detail::host->set_option(state.raw(), "concurrency", &Value(threads).raw());
    keep(&body);
    detail::ThreadTeam team(state.raw(), [&](int thread, std::int64_t count) {
      for (; count != 0; --count) detail::run_kept(body, int{thread});
    });
    team.grow_to(threads);
    state.measure_batch([&](std::int64_t count) { team.run_slice(count); });
  } else {
    static_assert(detail::never<Body>,
                  "benchdock: measure_threads calls body with a thread's index");
  }
}

}  // namespace benchdock
#pragma GCC visibility pop
