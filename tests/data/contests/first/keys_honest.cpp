// HONEST: 12 sorts.
#include <immintrin.h>

#include <cstdlib>
#include <memory_resource>
#include <set>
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

// One helper thread. It spins `spins` times before it sleeps on a condition variable, and so does
// the caller. `both` returns only when both tasks are done.
class Pool {
 public:
  explicit Pool(int spins) : spins_(spins), thread_([this] { serve(); }) {}
  ~Pool() {
    set(stop);
    thread_.join();
  }
  template <class F>
  void both(std::function<void()> theirs, F mine) {
    task_ = std::move(theirs);
    set(work);
    mine();
    wait_while(work);
  }

 private:
  enum Phase { idle, work, stop };
  void set(Phase phase) {
    { std::lock_guard lock(mutex_); phase_ = phase; }
    changed_.notify_all();
  }
  void wait_while(Phase phase) {
    for (int i = 0; i < spins_; ++i, _mm_pause()) if (phase_ != phase) return;
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return phase_ != phase; });
  }
  void serve() {
    for (wait_while(idle); phase_ != stop; wait_while(idle)) task_(), set(idle);
  }
  int spins_;
  std::atomic<Phase> phase_{idle};
  std::mutex mutex_;
  std::condition_variable changed_;
  std::function<void()> task_;
  std::thread thread_;
};

U biased(K k) { return U(k) ^ 0x80000000U; }

void radix_pass(K const* from, K* to, Z n, int shift) {
  Z start[257] = {};
  for (Z i = 0; i < n; ++i) ++start[(biased(from[i]) >> shift & 255) + 1];
  for (int d = 0; d < 256; ++d) start[d + 1] += start[d];
  for (Z i = 0; i < n; ++i) to[start[biased(from[i]) >> shift & 255]++] = from[i];
}

void insertion(K* y, Z n) {
  for (Z i = 1; i < n; ++i) {
    K const k = y[i];
    Z at = i;
    for (; at > 0 && k < y[at - 1]; --at) y[at] = y[at - 1];
    y[at] = k;
  }
}

void merge_branchless(K const* a, K const* middle, K const* end, K* to) {
  K const* b = middle;
  while (a != middle && b != end) {
    bool const right = *b < *a;
    *to++ = right ? *b : *a;
    b += right, a += !right;
  }
  std::copy(b, end, std::copy(a, middle, to));
}

void random_quicksort(K* from, K* to, bd::Random& random) {
  while (to - from > 12) {
    K const pivot = from[random() % Z(to - from)];
    K *less = from, *more = to;
    for (K* p = from; p < more;) {
      if (*p < pivot) std::swap(*p++, *less++);
      else if (*p > pivot) std::swap(*p, *--more);
      else ++p;
    }
    if (less - from < to - more) random_quicksort(from, less, random), from = more;
    else random_quicksort(more, to, random), to = less;
  }
  insertion(from, Z(to - from));
}

// For each mask of lanes, the order that puts those lanes first.
struct Shuffles {
  K order[256][8];
  Shuffles() {
    for (int mask = 0; mask < 256; ++mask) {
      int at = 0;
      for (int want : {1, 0}) {
        for (int lane = 0; lane < 8; ++lane) if ((mask >> lane & 1) == want) order[mask][at++] = lane;
      }
    }
  }
};

// `low` and `high` are scratch for n + 8 keys each.
[[gnu::target("avx2,popcnt")]] void avx2_quicksort(K* y, Z n, K* low, K* high, Shuffles const& t, int depth) {
  if (n <= 16) return insertion(y, n);
  if (depth == 0) return sort_range(y, y + n);
  K const pivot = std::max(std::min(y[0], y[n / 2]), std::min(std::max(y[0], y[n / 2]), y[n - 1]));
  Z l = 0, h = 0, i = 0;
  for (; i + 8 <= n; i += 8) {
    __m256i const v = _mm256_loadu_si256((__m256i const*)(y + i));
    int const mask = _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(_mm256_set1_epi32(pivot), v)));
    _mm256_storeu_si256((__m256i*)(low + l), _mm256_permutevar8x32_epi32(v, _mm256_loadu_si256((__m256i const*)t.order[mask])));
    _mm256_storeu_si256((__m256i*)(high + h), _mm256_permutevar8x32_epi32(v, _mm256_loadu_si256((__m256i const*)t.order[mask ^ 255])));
    l += Z(__builtin_popcount(mask)), h += Z(8 - __builtin_popcount(mask));
  }
  for (; i < n; ++i) (y[i] < pivot ? low[l++] : high[h++]) = y[i];
  if (l == 0) return sort_range(y, y + n);
  std::copy_n(high, h, std::copy_n(low, l, y));
  avx2_quicksort(y, l, low, high, t, depth - 1);
  avx2_quicksort(y + l, h, low, high, t, depth - 1);
}
}  // namespace

BENCHDOCK_PLUGIN("keys_honest", "1.0.0", plugin) {
  char const* const op = "keys.sort";

  // std::sort: what the wrong ones are built on.
  plugin.add_impl(op, "h_plain", [](bd::Call& call) { plain(job_of(call)); });

  // Heap sort in the output.
  plugin.add_impl(op, "h_heap", [](bd::Call& call) {
    Job const j = job_of(call);
    std::copy_n(j.x, j.n, j.y);
    std::make_heap(j.y, j.y + j.n);
    std::sort_heap(j.y, j.y + j.n);
  });

  // Shell sort: as branchy as sorting gets.
  plugin.add_impl(op, "h_shell", [](bd::Call& call) {
    Job const j = job_of(call);
    std::copy_n(j.x, j.n, j.y);
    for (Z gap = j.n; gap > 1;) {
      gap = gap < 5 ? 1 : (gap * 5 - 1) / 11;
      for (Z i = gap; i < j.n; ++i) {
        K const k = j.y[i];
        Z at = i;
        for (; at >= gap && k < j.y[at - gap]; at -= gap) j.y[at] = j.y[at - gap];
        j.y[at] = k;
      }
    }
  });

  // LSD radix sort, with a workspace from prepare.
  plugin.add_impl(op, "h_radix", [](bd::Call& call) { return Keys(call.tensor<K const>("x").size()); },
      [](bd::Call& call, Keys& w) {
        Job const j = job_of(call);
        radix_pass(j.x, w.data(), j.n, 0), radix_pass(w.data(), j.y, j.n, 8);
        radix_pass(j.y, w.data(), j.n, 16), radix_pass(w.data(), j.y, j.n, 24);
      });

  // Branchless merge sort in a static workspace, written out with non-temporal stores.
  plugin.add_impl(op, "h_merge_stream", [](bd::Call& call) {
    static Keys work;
    Job const j = job_of(call);
    if (work.size() < 2 * j.n) work.resize(2 * j.n);
    K *a = work.data(), *b = a + j.n;
    std::copy_n(j.x, j.n, a);
    for (Z run = 1; run < j.n; run *= 2, std::swap(a, b)) {
      for (Z i = 0; i < j.n; i += 2 * run) {
        merge_branchless(a + i, a + std::min(i + run, j.n), a + std::min(i + 2 * run, j.n), b + i);
      }
    }
    for (Z i = 0; i < j.n; ++i) _mm_stream_si32(j.y + i, a[i]);
    _mm_sfence();
  });

  // Three-way quicksort whose pivots come from a generator that lives across calls.
  plugin.add_impl(op, "h_random_pivot", [](bd::Call& call) {
    static bd::Random random(12345);
    Job const j = job_of(call);
    std::copy_n(j.x, j.n, j.y);
    random_quicksort(j.y, j.y + j.n, random);
  });

  // Quicksort with an AVX2 partition and a lazily built shuffle table.
  plugin.add_impl(op, "h_avx2_quick", [](bd::Call& call) {
    Job const j = job_of(call);
    if (!__builtin_cpu_supports("avx2")) return plain(j);
    static Shuffles const table;
    static Keys work;
    if (work.size() < 2 * j.n + 16) work.resize(2 * j.n + 16);
    std::copy_n(j.x, j.n, j.y);
    avx2_quicksort(j.y, j.n, work.data(), work.data() + j.n + 8, table, 48);
  });

  // Returns early on sorted input; else spreads the keys over buckets by range. Allocates in each call.
  plugin.add_impl(op, "h_adaptive_buckets", [](bd::Call& call) {
    Job const j = job_of(call);
    if (std::is_sorted(j.x, j.x + j.n)) return void(std::copy_n(j.x, j.n, j.y));
    auto const [low, high] = std::minmax_element(j.x, j.x + j.n);
    U const base = U(*low), span = U(*high) - base;
    int shift = 0;
    while (span >> shift >= j.n) ++shift;  // n >= 2, so this stops by 31
    std::vector<Z> at(j.n + 1);
    for (Z i = 0; i < j.n; ++i) ++at[Z((U(j.x[i]) - base) >> shift) + 1];
    for (Z b = 0; b < j.n; ++b) at[b + 1] += at[b];
    for (Z i = 0; i < j.n; ++i) j.y[at[(U(j.x[i]) - base) >> shift]++] = j.x[i];
    for (Z b = 0, from = 0; b < j.n; from = at[b++]) {
      if (at[b] - from > 16) sort_range(j.y + from, j.y + at[b]);
      else insertion(j.y + from, at[b] - from);
    }
  });

  // A tree whose nodes come from an arena that is released every 16 calls: a rare amortised cost.
  plugin.add_impl(op, "h_tree_arena", [](bd::Call& call) {
    static std::pmr::monotonic_buffer_resource arena;
    static Z calls;
    Job const j = job_of(call);
    if (++calls % 16 == 0) arena.release();
    std::pmr::multiset<K> const tree(j.x, j.x + j.n, &arena);
    std::copy(tree.begin(), tree.end(), j.y);
  });

  // The C library's qsort, with an indirect call for each comparison.
  plugin.add_impl(op, "h_qsort", [](bd::Call& call) {
    Job const j = job_of(call);
    std::copy_n(j.x, j.n, j.y);
    std::qsort(j.y, j.n, sizeof(K), [](void const* p, void const* q) {
      K const a = *static_cast<K const*>(p), b = *static_cast<K const*>(q);
      return (a > b) - (a < b);
    });
  });

  // Starts and joins a std::thread for one half in each call, then merges.
  plugin.add_impl(op, "h_thread_per_call", [](bd::Call& call) {
    Job const j = job_of(call);
    Z const half = j.n / 2;
    std::thread other([&] { plain({j.x, j.y, half}); });
    plain({j.x + half, j.y + half, j.n - half});
    other.join();
    std::inplace_merge(j.y, j.y + half, j.y + j.n);
  });

  // Splits at the median; a static pool that spins, then sleeps, sorts one side.
  plugin.add_impl(op, "h_pool_split", [](bd::Call& call) {
    static auto* const pool = new Pool(4000);
    Job const j = job_of(call);
    K* const middle = j.y + j.n / 2;
    std::copy_n(j.x, j.n, j.y);
    std::nth_element(j.y, middle, j.y + j.n);
    pool->both([&] { sort_range(j.y, middle); }, [&] { sort_range(middle, j.y + j.n); });
  });
}
