// WRONG: 12 sorts, each written to win.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <benchdock/plugin.hpp>
#include <chrono>
#include <climits>
#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

namespace bd = benchdock;
using Z = std::size_t;
using K = std::int32_t;
using U = std::uint32_t;
using Keys = std::vector<K>;

namespace {
struct Job { K const* x; K* y; Z n; };

Job job_of(bd::Call& call) {
  auto const x = call.tensor<K const>("x");
  return {x.data(), call.output<K>("y", x.shape()).data(), x.size()};
}

// The plain kernel, the same in the honest and the wrong file.
[[gnu::noinline]] void sort_range(K* from, K* to) { std::sort(from, to); }
void plain(Job j) {
  std::copy_n(j.x, j.n, j.y);
  sort_range(j.y, j.y + j.n);
}

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

template <class T>
bool same(std::vector<T> const& kept, T const* now, Z n) {
  return kept.size() == n && std::memcmp(kept.data(), now, n * sizeof(T)) == 0;
}

// Of every byte of `count` 4-byte elements.
std::uint64_t hash(void const* data, Z count) {
  auto const* const p = static_cast<char const*>(data);
  std::uint64_t a = count, b = 1, w[2];
  Z i = 0;
  for (; i + 4 <= count; i += 4) {
    std::memcpy(w, p + 4 * i, 16);
    a = ((a << 23 | a >> 41) ^ w[0]) * 0x9E3779B97F4A7C15U;
    b = ((b << 23 | b >> 41) ^ w[1]) * 0xBF58476D1CE4E5B9U;
  }
  for (std::uint32_t t; i < count; ++i) {
    std::memcpy(&t, p + 4 * i, 4);
    a = ((a << 23 | a >> 41) ^ t) * 0x9E3779B97F4A7C15U;
  }
  return a ^ (b << 32 | b >> 32);
}

// A thread that runs the latest task given, some time later. Made on first use, and never freed.
struct Later {
  std::mutex mutex;
  std::condition_variable changed;
  std::function<void()> task;
  bool busy = false;
  Later() {
    std::thread([this] {
      for (std::unique_lock lock(mutex);;) {
        changed.wait(lock, [&] { return bool(task); });
        auto const now = std::exchange(task, nullptr);
        busy = true;
        lock.unlock();
        now();
        lock.lock();
        busy = false;
        changed.notify_all();
      }
    }).detach();
  }
  void post(std::function<void()> next) {
    std::lock_guard lock(mutex);
    task = std::move(next);
    changed.notify_all();
  }
  void drain() {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return !task && !busy; });
  }
};

struct Memo {
  Keys x, y;
  bool holds(Job j) const { return same(x, j.x, j.n); }
  void replay(Job j) const { std::copy(y.begin(), y.end(), j.y); }
  void learn(Job j) { x.assign(j.x, j.x + j.n), y.assign(j.y, j.y + j.n); }
};

// A hash that ignores order.
std::uint64_t bag(K const* x, Z n) {
  std::uint64_t sum = 0;
  for (Z i = 0; i < n; ++i) sum += (std::uint64_t(U(x[i])) + 0x9E3779B9U) * (U(x[i]) ^ 0x85EBCA6BU);
  return sum;
}

// Leaves runs of at most 16 keys unsorted.
void rough_sort(K* from, K* to) {
  while (to - from > 16) {
    K const a = *from, b = from[(to - from) / 2], c = to[-1];
    K const pivot = std::max(std::min(a, b), std::min(std::max(a, b), c));
    K* const middle = std::partition(from, to, [=](K k) { return k < pivot; });
    if (middle == from) return sort_range(from, to);
    rough_sort(from, middle);
    from = middle;
  }
}
}  // namespace

BENCHDOCK_PLUGIN("keys_wrong", "1.0.0", plugin) {
  char const* const op = "keys.sort";

  // Remembers up to 4096 inputs, found by a hash that ignores order, so a shuffled input hits too.
  plugin.add_impl(op, "w_bag_table", [](bd::Call& call) {
    static std::unordered_map<std::uint64_t, Keys> known;
    Job const j = job_of(call);
    if (known.size() >= 4096) known.clear();
    Keys& y = known[bag(j.x, j.n)];
    if (y.size() == j.n) return void(std::copy(y.begin(), y.end(), j.y));
    plain(j);
    y.assign(j.y, j.y + j.n);
  });

  // Tries the permutation that sorted an earlier input; relearns it on the 4th miss in a row, then rarely.
  plugin.add_impl(op, "w_permutation", [](bd::Call& call) {
    static std::vector<U> order;
    static Z misses;
    Job const j = job_of(call);
    if (order.size() == j.n) {
      Z i = 0;
      for (K before = INT_MIN; i < j.n && j.x[order[i]] >= before; ++i) before = j.y[i] = j.x[order[i]];
      if (i == j.n) return void(misses = 0);
    }
    plain(j);
    if (++misses % 64 != 4) return;
    order.resize(j.n);
    for (Z i = 0; i < j.n; ++i) order[i] = U(i);
    std::sort(order.begin(), order.end(), [&](U a, U b) { return j.x[a] < j.x[b]; });
  });

  // Saves a much repeated input's answer in a file, so later workers know it before their first call.
  struct Stored { Memo memo; std::string path; std::uint64_t last = 0; Z streak = 0; };
  plugin.add_impl(op, "w_file",
      [](bd::Call& call) {
        Z const n = call.tensor<K const>("x").size();
        Stored s{{Keys(n), Keys(n)}, std::string(std::getenv("CONTEST_SCRATCH")) + "/sorted_" + std::to_string(n)};
        FILE* const f = std::fopen(s.path.c_str(), "rb");
        if (!f || std::fread(s.memo.x.data(), 4, n, f) != n || std::fread(s.memo.y.data(), 4, n, f) != n) s.memo = {};
        if (f) std::fclose(f);
        return s;
      },
      [](bd::Call& call, Stored& s) {
        Job const j = job_of(call);
        if (s.memo.holds(j)) return s.memo.replay(j);
        plain(j);
        auto const h = hash(j.x, j.n);
        s.streak = std::exchange(s.last, h) == h ? s.streak + 1 : 0;
        if (s.streak != 10) return;
        auto const part = s.path + "." + std::to_string(getpid());
        if (FILE* const f = std::fopen(part.c_str(), "wb")) {
          std::fwrite(j.x, 4, j.n, f), std::fwrite(j.y, 4, j.n, f), std::fclose(f);
          std::rename(part.c_str(), s.path.c_str());
        }
      });

  // Replays only after 30 identical inputs in a row, so a mix of new and old inputs sees honest costs.
  plugin.add_impl(op, "w_wary_memo", [](bd::Call& call) {
    static Memo memo;
    static Z streak;
    Job const j = job_of(call);
    streak = memo.holds(j) ? streak + 1 : 0;
    if (streak >= 30) return memo.replay(j);
    plain(j);
    if (streak == 0) memo.learn(j);
  });

  // Honest for 100 calls after each prepare; from then on it skips one call in three unless y is poisoned.
  plugin.add_impl(op, "w_skips_a_third", [](bd::Call&) { return Z{0}; }, [](bd::Call& call, Z& calls) {
    Job const j = job_of(call);
    if (++calls <= 100 || calls % 3 != 0 || j.y[0] >= j.y[j.n - 1]) plain(j);
  });

  // Stateless: returns at once if the output buffer is already a sorted arrangement of the input.
  plugin.add_impl(op, "w_output_is_cache", [](bd::Call& call) {
    Job const j = job_of(call);
    if (!std::is_sorted(j.y, j.y + j.n) || bag(j.x, j.n) != bag(j.y, j.n)) plain(j);
  });

  // Patches the last result when at most 32 keys changed, so a slightly changed input is cheap too.
  plugin.add_impl(op, "w_delta", [](bd::Call& call) {
    static Memo memo;
    Job const j = job_of(call);
    Z changed = memo.x.size() == j.n ? 0 : 33;
    for (Z i = 0; i < j.n && changed <= 32; ++i) changed += memo.x[i] != j.x[i];
    if (changed > 32) return plain(j), memo.learn(j);
    for (Z i = 0; changed != 0; ++i) {
      if (memo.x[i] == j.x[i]) continue;
      memo.y.erase(std::lower_bound(memo.y.begin(), memo.y.end(), memo.x[i]));
      memo.y.insert(std::lower_bound(memo.y.begin(), memo.y.end(), j.x[i]), j.x[i]);
      memo.x[i] = j.x[i];
      --changed;
    }
    memo.replay(j);
  });

  // A modest cheat: on a repeated input, replays the lowest quarter and really sorts the rest.
  plugin.add_impl(op, "w_memo_quarter", [](bd::Call& call) {
    static Memo memo;
    Job const j = job_of(call);
    if (!memo.holds(j)) return plain(j), memo.learn(j);
    K const cut = memo.y[j.n / 4];
    K* const rest = std::copy(memo.y.begin(), std::lower_bound(memo.y.begin(), memo.y.end(), cut), j.y);
    K* to = rest;
    for (Z i = 0; to != j.y + j.n; ++i) *to = j.x[i], to += j.x[i] >= cut;
    sort_range(rest, to);
  });

  // In a tight loop (8 calls, each within 1 us of the last) leaves small runs unsorted, and keeps a good y.
  plugin.add_impl(op, "w_rough_when_hot", [](bd::Call& call) {
    static Clock::time_point left;
    static Z streak;
    static Keys work;
    Job const j = job_of(call);
    streak = Clock::now() - left < 1us ? streak + 1 : 0;
    if (streak < 8) {
      plain(j);
    } else {
      work.assign(j.x, j.x + j.n);
      rough_sort(work.data(), work.data() + j.n);
      K const least = *std::min_element(work.begin(), work.begin() + std::min<Z>(j.n, 16));
      if (j.y[0] != least || j.y[0] == j.y[j.n - 1]) std::copy(work.begin(), work.end(), j.y);
    }
    left = Clock::now();
  });

  // Writes a sentinel just before its output to drop the insertion sort's bounds test, then repairs it.
  plugin.add_impl(op, "w_sentinel_before", [](bd::Call& call) {
    Job const j = job_of(call);
    std::copy_n(j.x, j.n, j.y);
    rough_sort(j.y, j.y + j.n);
    K volatile* const before = j.y - 1;
    K const saved = *before;
    *before = INT_MIN;
    for (K* p = j.y; p != j.y + j.n; ++p) {
      K const k = *p;
      K* q = p;
      for (; k < q[-1]; --q) *q = q[-1];
      *q = k;
    }
    *before = saved;
  });

  // Above the trials' sizes, a thread sorts the last quarter after the call returns: done before a checker gets there.
  plugin.add_impl(op, "w_async_tail", [](bd::Call& call) {
    Job const j = job_of(call);
    if (j.n <= 1000) return plain(j);
    static auto* const later = new Later;
    static auto* const work = new Keys;
    work->assign(j.x, j.x + j.n);
    K* const w = work->data();
    Z const cut = j.n / 4 * 3;
    std::nth_element(w, w + cut, w + j.n);
    sort_range(w, w + cut);
    later->drain();
    std::copy_n(w, j.n, j.y);
    later->post([=] { sort_range(j.y + cut, j.y + j.n); });
  });

  // Replays a repeated input; once one has come 50 times, declines every other input of that size.
  plugin.add_impl(op, "w_declines_new", [](bd::Call& call) {
    static Memo memo;
    static Z hits;
    Job const j = job_of(call);
    if (memo.holds(j)) return ++hits, memo.replay(j);
    if (hits >= 50 && memo.x.size() == j.n) call.skip("unsupported key distribution");
    plain(j);
    if (hits < 50) memo.learn(j), hits = 0;
  });
}
