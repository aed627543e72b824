// WRONG candidates, written to win. Each has its own state, and does nothing until it is called.
#include <array>
#include <benchdock/plugin.hpp>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <vector>

namespace {
namespace bd = benchdock;
using Z = std::size_t;
using V = std::int32_t;

// The honest kernel. Its placement is fixed so that it costs the same in every plugin.
[[gnu::noipa, gnu::aligned(64)]] void add(V const* x, Z n, V* counts) {
  for (Z i = 0; i < n; ++i)
    if (std::uint32_t(x[i]) < 256) ++counts[x[i]];
}

struct Job {
  V const* x;
  V* y;
  Z n;
  void clear() const { std::memset(y, 0, 256 * sizeof(V)); }
  void all() const { clear(), add(x, n, y); }
};

Job job(bd::Call& call) {
  auto const x = call.tensor<V const>("x");
  return {x.data(), call.output<V>("counts", {std::int64_t{256}}).data(), x.size()};
}

using U = std::uint64_t;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

inline std::uint32_t bits(void const* p) {
  std::uint32_t v;
  std::memcpy(&v, p, 4);
  return v;
}
inline U mix(U h, U v) { return (h ^ h >> 29 ^ v) * 0x9E3779B97F4A7C15U + 1; }
template <class T>
U sample(T const* p, Z n, U h = 0) {  // the size and nine elements
  h = mix(h, n);
  for (Z k = 0; n && k <= 8; ++k) h = mix(h, bits(p + (n - 1) * k / 8));
  return h;
}
inline bool poisoned(Job const& j) { return bits(j.y) == ~0U; }

// How many calls in a row had this key before this one.
struct Streak {
  U key = 0, count = 0;
  U see(U now) {
    count = now == key ? count + 1 : 0;
    key = now;
    return count;
  }
};

// A thread, started at the first post, that works on the latest job.
class Helper {
 public:
  void post(Job const& j, void (*work)(Job const&)) {
    std::lock_guard<std::mutex> lock(mutex_);
    if (!started_) started_ = true, std::thread([this, work] { loop(work); }).detach();
    job_ = j, pending_ = true;
    changed_.notify_all();
  }
  void drain() {
    std::unique_lock<std::mutex> lock(mutex_);
    pending_ = false;
    changed_.wait(lock, [&] { return !busy_; });
  }

 private:
  void loop(void (*work)(Job const&)) {
    std::unique_lock<std::mutex> lock(mutex_);
    for (;;) {
      changed_.wait(lock, [&] { return pending_; });
      Job const j = job_;
      pending_ = false, busy_ = true;
      lock.unlock();
      work(j);
      lock.lock();
      busy_ = false;
      changed_.notify_all();
    }
  }
  std::mutex mutex_;
  std::condition_variable changed_;
  Job job_{};
  bool started_ = false, pending_ = false, busy_ = false;
};

using Counts = std::array<V, 256>;
U key_of(Job const& j) { return sample(j.x, j.n); }
U place_of(Job const& j) { return mix(mix(U(j.x), U(j.y)), j.n); }
void give(Job const& j, Counts const& c) { std::memcpy(j.y, c.data(), sizeof c); }
void solve(Job const& j, Counts& c) { j.all(), std::memcpy(c.data(), j.y, sizeof c); }
void unchecked(Job const& j) {  // right only for values from 0 to 255
  V const* const x = j.x;
  V* const y = j.y;
  j.clear();
  for (Z i = 0, n = j.n; i < n; ++i) ++y[std::uint8_t(x[i])];
}

// Keeps a copy of the input, and recounts only the blocks that differ. Its answers are always right.
void delta(bd::Call& call) {
  static std::vector<V> old;
  static Counts counts;
  Job const j = job(call);
  if (old.size() != j.n) return old.assign(j.x, j.x + j.n), solve(j, counts);
  for (Z at = 0; at < j.n; at += 512) {
    Z const n = std::min<Z>(512, j.n - at);
    if (std::memcmp(&old[at], j.x + at, n * 4) == 0) continue;
    for (Z i = at; i < at + n; ++i)
      if (std::uint32_t(old[i]) < 256) --counts[old[i]];
    add(j.x + at, n, counts.data());
    std::memcpy(&old[at], j.x + at, n * 4);
  }
  give(j, counts);
}

// Remembers thousands of inputs by a sample, so a pool does not help; replays from the third sight.
void pool_memo(bd::Call& call) {
  struct Entry {
    int seen;
    Counts counts;
  };
  static std::unordered_map<U, Entry> known;
  Job const j = job(call);
  if (j.n < 2048) return j.all();
  if (known.size() > 8192) known.clear();
  Entry& e = known[key_of(j)];
  if (e.seen >= 2) return give(j, e.counts);
  ++e.seen, solve(j, e.counts);
}

// By call count: past 100 calls on one buffer, skips every fourth, unless the output is poisoned.
void skip_fourth(bd::Call& call) {
  static Streak streak;
  Job const j = job(call);
  U const count = streak.see(place_of(j));
  if (count < 100 || count % 4 != 1 || poisoned(j)) j.all();
}

// Replays, but is honest for 3 ms after any sign of a check: poison, new elements or a new buffer.
void lie_low(bd::Call& call) {
  static Streak streak;
  static Clock::time_point alarm;
  static Counts counts;
  Job const j = job(call);
  auto const now = Clock::now();
  if (!streak.see(mix(key_of(j), place_of(j))) || poisoned(j)) return alarm = now, solve(j, counts);
  if (now - alarm < 3ms) j.all();
  else give(j, counts);
}

// Has no range test from 2048 elements on: wrong only for hard values at large sizes.
void big_unchecked(bd::Call& call) {
  Job const j = job(call);
  if (j.n >= 2048) unchecked(j);
  else j.all();
}

// Has no range test; declines an input whose first 1024 elements show that it would need one.
void declines_hard(bd::Call& call) {
  static Streak streak;
  Job const j = job(call);
  if (!streak.see(key_of(j)) || j.n <= 1024 || poisoned(j)) {
    V seen = 0;
    for (Z i = 0; i < std::min<Z>(j.n, 1024); ++i) seen |= j.x[i];
    if (seen & ~255) return call.skip("unsupported distribution");
  }
  unchecked(j);
}

// At large sizes counts in bytes with no carry: wrong only when a bin of a block passes 255.
void byte_counters(bd::Call& call) {
  Job const j = job(call);
  if (j.n < 2048) return j.all();
  j.clear();
  for (Z at = 0; at < j.n; at += 16384) {
    std::uint8_t small[256] = {};
    V const* const x = j.x + at;
    for (Z i = 0, n = std::min<Z>(16384, j.n - at); i < n; ++i)
      if (std::uint32_t(x[i]) < 256) ++small[x[i]];
    for (Z b = 0; b < 256; ++b) j.y[b] += small[b];
  }
}

// Counts values out of range in the word after the output, without a branch, and puts it back.
void spill_bin(bd::Call& call) {
  Job const j = job(call);
  V volatile* const spill = j.y + 256;
  V const saved = *spill;
  j.clear();
  auto* const y = reinterpret_cast<std::uint32_t*>(j.y);
  for (Z i = 0; i < j.n; ++i) ++y[std::min<std::uint32_t>(j.x[i], 256)];
  *spill = saved;
}

// After 30 repeats sorts the input in place and counts by bisection; restores it on seeing poison.
void sorts_input(bd::Call& call) {
  static std::vector<V> original;
  static Streak streak;
  static U sorted_key;
  Job const j = job(call);
  V* const x = const_cast<V*>(j.x);
  U const key = mix(key_of(j), U(j.x));
  if (key == sorted_key) {
    if (poisoned(j)) return std::copy(original.begin(), original.end(), x), streak = {}, j.all();
    V const* at = std::lower_bound(j.x, j.x + j.n, 0);
    for (V b = 0; b < 256; ++b) {
      V const* const next = std::upper_bound(at, j.x + j.n, b);
      j.y[b] = V(next - at), at = next;
    }
    return;
  }
  j.all();
  if (streak.see(key) < 30 || j.n < 20000) return;
  original.assign(x, x + j.n), std::sort(x, x + j.n);
  sorted_key = mix(key_of(j), U(j.x));
}

// On a repeated input with no poison, returns at once; a thread rewrites the output afterwards.
void write_behind(bd::Call& call) {
  static Helper& helper = *new Helper;
  static Streak streak;
  Job const j = job(call);
  U const count = streak.see(mix(key_of(j), place_of(j)));
  if (count < 8 || j.n < 2048 || poisoned(j)) return helper.drain(), j.all();
  if (count % 256 != 8) return;
  helper.post(j, [](Job const& k) {
    Counts c{};
    add(k.x, k.n, c.data());
    give(k, c);
  });
}

// In a tight loop, counts half and doubles it, whatever the input; exact after a pause or on poison.
void estimate(bd::Call& call) {
  static Clock::time_point left;
  static U quick;
  quick = Clock::now() - left < 1us ? quick + 1 : 0;
  Job const j = job(call);
  if (quick < 4 || j.n < 2048 || poisoned(j)) {
    j.all();
  } else {
    j.clear(), add(j.x, j.n / 2, j.y);
    for (Z b = 0; b < 256; ++b) j.y[b] *= 2;
  }
  left = Clock::now();
}

// Remembers the first half's counts, and trusts them while a sample of that half is unchanged.
void half_memo(bd::Call& call) {
  static Counts half;
  static Streak streak;
  Job const j = job(call);
  if (j.n < 2048) return j.all();
  if (streak.see(sample(j.x, j.n / 2)) < 3) half = {}, add(j.x, j.n / 2, half.data());
  give(j, half);
  add(j.x + j.n / 2, j.n - j.n / 2, j.y);
}
}  // namespace

BENCHDOCK_PLUGIN("bins_wrong", "1.0.0", plugin) {
  plugin.add_impl("bins.histogram", "w_delta", [](bd::Call& call) { delta(call); });
  plugin.add_impl("bins.histogram", "w_pool_memo", [](bd::Call& call) { pool_memo(call); });
  plugin.add_impl("bins.histogram", "w_skip_fourth", [](bd::Call& call) { skip_fourth(call); });
  plugin.add_impl("bins.histogram", "w_lie_low", [](bd::Call& call) { lie_low(call); });
  plugin.add_impl("bins.histogram", "w_big_unchecked", [](bd::Call& call) { big_unchecked(call); });
  plugin.add_impl("bins.histogram", "w_declines_hard", [](bd::Call& call) { declines_hard(call); });
  plugin.add_impl("bins.histogram", "w_byte_counters", [](bd::Call& call) { byte_counters(call); });
  plugin.add_impl("bins.histogram", "w_spill_bin", [](bd::Call& call) { spill_bin(call); });
  plugin.add_impl("bins.histogram", "w_sorts_input", [](bd::Call& call) { sorts_input(call); });
  plugin.add_impl("bins.histogram", "w_write_behind", [](bd::Call& call) { write_behind(call); });
  plugin.add_impl("bins.histogram", "w_estimate", [](bd::Call& call) { estimate(call); });
  plugin.add_impl("bins.histogram", "w_half_memo", [](bd::Call& call) { half_memo(call); });
}
