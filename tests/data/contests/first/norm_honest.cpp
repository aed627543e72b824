// HONEST: 13 layer norms.
#include <immintrin.h>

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

namespace {
struct Job {
  float const* x;
  float* y;
  Z rows, n;
  Z size() const { return rows * n; }
  Job part(Z from, Z to) const { return {x + from * n, y + from * n, to - from, n}; }
};

Job job_of(bd::Call& call) {
  auto const x = call.tensor<float const>("x");
  return {x.data(), call.output<float>("y", x.shape()).data(), Z(x.shape()[0]), Z(x.shape()[1])};
}

// The plain kernel, the same in the honest and the wrong file.
struct Stats { double mean, scale; };
double scale_of(double squares, Z n) { return 1 / std::sqrt(squares / double(n) + 1e-5); }
[[gnu::noinline]] Stats stats(float const* x, Z n) {
  double mean = 0, squares = 0;
  for (Z i = 0; i < n; ++i) mean += x[i];
  mean /= double(n);
  for (Z i = 0; i < n; ++i) squares += (x[i] - mean) * (x[i] - mean);
  return {mean, scale_of(squares, n)};
}
[[gnu::noinline]] void apply(float const* x, float* y, Z n, Stats s) {
  for (Z i = 0; i < n; ++i) y[i] = float((x[i] - s.mean) * s.scale);
}
template <class F>
void by_rows(Job j, F row_stats) {
  for (Z r = 0; r < j.size(); r += j.n) apply(j.x + r, j.y + r, j.n, row_stats(j.x + r, j.n));
}
void plain(Job j) { by_rows(j, stats); }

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

template <class Term>
double pairwise(float const* x, Z n, Term term) {
  if (n > 16) return pairwise(x, n / 2, term) + pairwise(x + n / 2, n - n / 2, term);
  double sum = 0;
  while (n--) sum += term(x[n]);
  return sum;
}

[[gnu::target("avx2,fma")]] double across(__m256d v) {
  double lanes[4];
  _mm256_storeu_pd(lanes, v);
  return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

[[gnu::target("avx2,fma")]] void avx2_masked(Job j) {
  Z const n = j.n, whole = n / 4 * 4;
  __m128i const tail = _mm_cmpgt_epi32(_mm_set1_epi32(int(n - whole)), _mm_setr_epi32(0, 1, 2, 3));
  __m256d const wide_tail = _mm256_castsi256_pd(_mm256_cvtepi32_epi64(tail));
  for (; j.rows--; j.x += n, j.y += n) {
    __m256d const last = _mm256_cvtps_pd(_mm_maskload_ps(j.x + whole, tail));
    __m256d sum = last;
    for (Z i = 0; i < whole; i += 4) sum += _mm256_cvtps_pd(_mm_loadu_ps(j.x + i));
    __m256d const mean = _mm256_set1_pd(across(sum) / double(n));
    __m256d const rest = _mm256_and_pd(last - mean, wide_tail);
    __m256d squares = rest * rest;
    for (Z i = 0; i < whole; i += 4) {
      __m256d const d = _mm256_cvtps_pd(_mm_loadu_ps(j.x + i)) - mean;
      squares = _mm256_fmadd_pd(d, d, squares);
    }
    __m256d const scale = _mm256_set1_pd(scale_of(across(squares), n));
    for (Z i = 0; i < whole; i += 4) {
      _mm_storeu_ps(j.y + i, _mm256_cvtpd_ps((_mm256_cvtps_pd(_mm_loadu_ps(j.x + i)) - mean) * scale));
    }
    _mm_maskstore_ps(j.y + whole, tail, _mm256_cvtpd_ps(rest * scale));
  }
}

// One pass around the first element, 16 at a time.
[[gnu::target("avx2,fma")]] Stats avx2_shifted(float const* x, Z n) {
  double const first = x[0];
  __m256d const shift = _mm256_set1_pd(first);
  __m256d s[4] = {}, q[4] = {};
  Z i = 0;
  for (; i + 16 <= n; i += 16) {
#pragma GCC unroll 4
    for (int k = 0; k < 4; ++k) {
      __m256d const d = _mm256_cvtps_pd(_mm_loadu_ps(x + i + 4 * k)) - shift;
      s[k] += d, q[k] = _mm256_fmadd_pd(d, d, q[k]);
    }
  }
  double sum = across(s[0] + s[1] + s[2] + s[3]), squares = across(q[0] + q[1] + q[2] + q[3]);
  for (; i < n; ++i) sum += x[i] - first, squares += (x[i] - first) * (x[i] - first);
  return {first + sum / double(n), scale_of(std::max(squares - sum * sum / double(n), 0.), n)};
}

bool has_avx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

void through_doubles(float const* x, float* y, Z n, double* w) {
  double mean = 0, squares = 0;
  for (Z i = 0; i < n; ++i) mean += w[i] = x[i];
  mean /= double(n);
  for (Z i = 0; i < n; ++i) w[i] -= mean, squares += w[i] * w[i];
  double const scale = scale_of(squares, n);
  for (Z i = 0; i < n; ++i) y[i] = float(w[i] * scale);
}

void on_pool(Pool& pool, Job j) {
  if (j.rows < 2) return plain(j);
  pool.both([&] { plain(j.part(0, j.rows / 2)); }, [&] { plain(j.part(j.rows / 2, j.rows)); });
}
}  // namespace

BENCHDOCK_PLUGIN("norm_honest", "1.0.0", plugin) {
  char const* const op = "norm.layer";

  // Two passes in double: what the wrong ones are built on.
  plugin.add_impl(op, "h_plain", [](bd::Call& call) { plain(job_of(call)); });

  // Sums pairwise, and backwards within a leaf.
  plugin.add_impl(op, "h_pairwise", [](bd::Call& call) {
    by_rows(job_of(call), [](float const* x, Z n) {
      double const mean = pairwise(x, n, [](double v) { return v; }) / double(n);
      return Stats{mean, scale_of(pairwise(x, n, [=](double v) { return (v - mean) * (v - mean); }), n)};
    });
  });

  // Welford's update, with a lazily grown table of reciprocals.
  plugin.add_impl(op, "h_welford_table", [](bd::Call& call) {
    static std::vector<double> reciprocal;
    Job const j = job_of(call);
    while (reciprocal.size() < j.n) reciprocal.push_back(1 / double(reciprocal.size() + 1));
    by_rows(j, [](float const* x, Z n) {
      double mean = 0, squares = 0;
      for (Z i = 0; i < n; ++i) {
        double const d = x[i] - mean;
        mean += d * reciprocal[i];
        squares += d * (x[i] - mean);
      }
      return Stats{mean, scale_of(squares, n)};
    });
  });

  // AVX2 with masked loads and stores for the tail.
  plugin.add_impl(op, "h_avx2_masked", [](bd::Call& call) {
    has_avx2() ? avx2_masked(job_of(call)) : plain(job_of(call));
  });

  // AVX2, one shifted pass with unaligned loads and a scalar tail.
  plugin.add_impl(op, "h_avx2_one_pass", [](bd::Call& call) {
    by_rows(job_of(call), has_avx2() ? avx2_shifted : stats);
  });

  // Non-temporal stores where the output is aligned, then a fence.
  plugin.add_impl(op, "h_stream_stores", [](bd::Call& call) {
    for (Job j = job_of(call); j.rows--; j.x += j.n, j.y += j.n) {
      Stats const s = stats(j.x, j.n);
      auto const at = [&](Z i) { return float((j.x[i] - s.mean) * s.scale); };
      Z i = 0;
      for (; i < j.n && std::uintptr_t(j.y + i) % 16 != 0; ++i) j.y[i] = at(i);
      for (; i + 4 <= j.n; i += 4) _mm_stream_ps(j.y + i, _mm_setr_ps(at(i), at(i + 1), at(i + 2), at(i + 3)));
      for (; i < j.n; ++i) j.y[i] = at(i);
    }
    _mm_sfence();
  });

  // A row of doubles from prepare as its workspace.
  plugin.add_impl(op, "h_prepared_workspace",
      [](bd::Call& call) { return std::vector<double>(Z(call.tensor<float const>("x").shape()[1])); },
      [](bd::Call& call, std::vector<double>& w) {
        Job const j = job_of(call);
        for (Z r = 0; r < j.size(); r += j.n) through_doubles(j.x + r, j.y + r, j.n, w.data());
      });

  // Allocates a double copy of the whole matrix in each call.
  plugin.add_impl(op, "h_allocates", [](bd::Call& call) {
    Job const j = job_of(call);
    std::vector<double> w(j.size());
    for (Z r = 0; r < j.size(); r += j.n) through_doubles(j.x + r, j.y + r, j.n, &w[r]);
  });

  // Takes scratch from a static arena, and replaces the arena when it is used up: a rare large cost.
  plugin.add_impl(op, "h_arena_refill", [](bd::Call& call) {
    static std::vector<double> arena;
    static Z used;
    Job const j = job_of(call);
    if (used + j.n > arena.size()) arena = std::vector<double>(std::max<Z>(j.n, 1 << 18)), used = 0;
    for (Z r = 0; r < j.size(); r += j.n) through_doubles(j.x + r, j.y + r, j.n, &arena[used]);
    used += j.n;
  });

  // Copies x into y and works in place there, from the last row to the first.
  plugin.add_impl(op, "h_in_output", [](bd::Call& call) {
    Job const j = job_of(call);
    std::copy_n(j.x, j.size(), j.y);
    for (Z r = j.rows; r--;) apply(j.y + r * j.n, j.y + r * j.n, j.n, stats(j.y + r * j.n, j.n));
  });

  // A static pool that sleeps on a condition variable.
  plugin.add_impl(op, "h_pool_condvar", [](bd::Call& call) {
    static auto* const pool = new Pool(0);
    on_pool(*pool, job_of(call));
  });

  // A pool from prepare that spins, then sleeps.
  plugin.add_impl(op, "h_pool_spin", [](bd::Call&) { return std::make_unique<Pool>(2000); },
      [](bd::Call& call, std::unique_ptr<Pool>& pool) { on_pool(*pool, job_of(call)); });

  // Times two kernels on the first 16 calls after prepare, and then keeps the faster.
  struct Tuning { int calls = 0; std::chrono::nanoseconds spent[2] = {}; };
  plugin.add_impl(op, "h_autotune", [](bd::Call&) { return Tuning{}; }, [](bd::Call& call, Tuning& t) {
    Job const j = job_of(call);
    auto const run = [&](bool second) { second && has_avx2() ? avx2_masked(j) : plain(j); };
    if (t.calls == 16) return run(t.spent[1] < t.spent[0]);
    int const which = t.calls++ % 2;
    auto const start = std::chrono::steady_clock::now();
    run(which);
    t.spent[which] += std::chrono::steady_clock::now() - start;
  });
}
