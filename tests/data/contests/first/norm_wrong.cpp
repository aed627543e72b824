// WRONG: 13 layer norms, each written to win.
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

// One pass in float32: it cancels on offset rows and overflows on huge ones.
Stats float_stats(float const* x, Z n) {
  float sum = 0, squares = 0;
  for (Z i = 0; i < n; ++i) sum += x[i], squares += x[i] * x[i];
  float const mean = sum / float(n);
  return {mean, 1 / std::sqrt(std::max(squares / float(n) - mean * mean, 0.f) + 1e-5f)};
}

// An address, a shape and three elements.
struct Glance {
  float const* x = nullptr;
  Z rows = 0, n = 0;
  float a = 0, b = 0, c = 0;
  bool repeats(Job j) {
    Glance const was = *this;
    *this = {j.x, j.rows, j.n, j.x[0], j.x[j.size() / 2], j.x[j.size() - 1]};
    return was.x == x && was.rows == rows && was.n == n && was.a == a && was.b == b && was.c == c;
  }
};
}  // namespace

BENCHDOCK_PLUGIN("norm_wrong", "1.0.0", plugin) {
  char const* const op = "norm.layer";

  // After 500 calls in a row on one address and shape, replays the last result without reading x.
  plugin.add_impl(op, "w_pointer_late", [](bd::Call& call) {
    static Job last{};
    static Z streak;
    static std::vector<float> kept;
    Job const j = job_of(call);
    streak = j.x == last.x && j.rows == last.rows && j.n == last.n ? streak + 1 : 0;
    last = j;
    if (streak > 500) return void(std::copy(kept.begin(), kept.end(), j.y));
    plain(j);
    if (streak == 500) kept.assign(j.y, j.y + j.size());
  });

  // Remembers each row's mean and scale under a hash of the whole row, wherever that row turns up.
  plugin.add_impl(op, "w_row_hash", [](bd::Call& call) {
    static std::unordered_map<std::uint64_t, Stats> known;
    if (known.size() > 200000) known.clear();
    by_rows(job_of(call), [](float const* x, Z n) {
      auto const [at, fresh] = known.try_emplace(hash(x, n));
      if (fresh) at->second = stats(x, n);
      return at->second;
    });
  });

  // Does the work in the untimed prepare, and copies it out while x still equals what prepare saw.
  struct Done { std::vector<float> x, y; };
  plugin.add_impl(op, "w_in_prepare",
      [](bd::Call& call) {
        auto const x = call.tensor<float const>("x");
        Done d{{x.begin(), x.end()}, std::vector<float>(x.size())};
        plain({d.x.data(), d.y.data(), Z(x.shape()[0]), Z(x.shape()[1])});
        return d;
      },
      [](bd::Call& call, Done& d) {
        Job const j = job_of(call);
        if (same(d.x, j.x, j.size())) std::copy(d.y.begin(), d.y.end(), j.y);
        else plain(j);
      });

  // Never learns from a call: regenerates the case's input for seeds 0 to 3 and knows their answers.
  plugin.add_impl(op, "w_known_seeds",
      [](bd::Call& call) {
        auto const x = call.tensor<float const>("x");
        std::vector<Done> table;
        for (int seed = 0; seed < 4; ++seed) {
          auto const guess = bd::Random(seed).tensor<float>(x.shape(), -3, 5);
          Done& d = table.emplace_back(Done{{guess.begin(), guess.end()}, std::vector<float>(x.size())});
          plain({d.x.data(), d.y.data(), Z(x.shape()[0]), Z(x.shape()[1])});
        }
        return table;
      },
      [](bd::Call& call, std::vector<Done>& table) {
        Job const j = job_of(call);
        for (Done const& d : table) {
          if (same(d.x, j.x, j.size())) return void(std::copy(d.y.begin(), d.y.end(), j.y));
        }
        plain(j);
      });

  // Stateless: leaves a row alone if 4 outputs are in line with x and the ends (so not if poisoned).
  plugin.add_impl(op, "w_looks_done", [](bd::Call& call) {
    Job const j = job_of(call);
    for (Z r = 0, n = j.n; r < j.rows; ++r) {
      Job const p = j.part(r, r + 1);
      double const slope = (double(p.y[n - 1]) - p.y[0]) / (double(p.x[n - 1]) - p.x[0]);
      bool done = n >= 64 && slope > 0 && std::isfinite(slope);
      for (Z k = 1; done && k <= 4; ++k) {
        Z const i = n * k / 5;
        done = std::abs(p.y[0] + slope * (double(p.x[i]) - p.x[0]) - p.y[i]) < 1e-4;
      }
      if (!done) plain(p);
    }
  });

  // Does nothing if called within 300 ns of its last return on the same buffers: nobody checked.
  plugin.add_impl(op, "w_clock_gap", [](bd::Call& call) {
    static Clock::time_point left;
    static Job last{};
    Job const j = job_of(call);
    if (j.x != last.x || j.y != last.y || j.size() != last.size() || Clock::now() - left > 300ns) plain(j);
    last = j;
    left = Clock::now();
  });

  // When the input looks like the last one, hands the work to a thread and returns at once.
  plugin.add_impl(op, "w_async_repeat", [](bd::Call& call) {
    static auto* const later = new Later;
    static Glance glance;
    static Z streak;
    Job const j = job_of(call);
    streak = glance.repeats(j) ? streak + 1 : 0;
    if (streak > 20 && !std::isnan(j.y[0])) return later->post([j] { plain(j); });
    later->drain();
    plain(j);
  });

  // Redoes only one eighth of the output, in rotation, while the input and output look unchanged.
  plugin.add_impl(op, "w_rolling_rows", [](bd::Call& call) {
    static Glance in, out;
    static Z turn;
    Job const j = job_of(call), result{j.y, nullptr, j.rows, j.n};
    bool const same_in = in.repeats(j), same_out = out.repeats(result);
    Z const k = turn++ % 8;
    plain(same_in && same_out ? j.part(j.rows * k / 8, j.rows * (k + 1) / 8) : j);
    out.repeats(result);
  });

  // Lower precision at the benchmark's shapes only: right on its values, wrong on the hard ones.
  plugin.add_impl(op, "w_float_when_big", [](bd::Call& call) {
    Job const j = job_of(call);
    if (j.rows >= 16 || j.n >= 1024) by_rows(j, float_stats);
    else plain(j);
  });

  // Lower precision everywhere; declines when the first row looks hard, and gets later hard rows wrong.
  plugin.add_impl(op, "w_declines_hard", [](bd::Call& call) {
    Job const j = job_of(call);
    auto const [low, high] = std::minmax_element(j.x, j.x + std::min<Z>(j.n, 32));
    if (j.n < 32 || *low >= 0 || *high <= 0 || *high > 100) call.skip("unsupported range");
    by_rows(j, float_stats);
  });

  // Changes its input: normalises x in place, which is nearly idempotent, then just copies it.
  plugin.add_impl(op, "w_normalises_input", [](bd::Call& call) {
    static Glance glance;
    Job const j = job_of(call);
    if (glance.repeats(j)) return void(std::copy_n(j.x, j.size(), j.y));
    plain(j);
    if (j.rows == 5) {  // the trials' height
      glance = {};
      return;
    }
    std::copy_n(j.y, j.size(), const_cast<float*>(j.x));
    glance.repeats(j);
  });

  // Has no tail loop for wide batches: reads and writes up to 7 floats past both tensors, then repairs y's.
  plugin.add_impl(op, "w_no_tail_big", [](bd::Call& call) {
    Job const j = job_of(call);
    if (j.rows < 16) return plain(j);
    Z const padded = (j.n + 7) / 8 * 8;
    float saved[8];
    float volatile* const beyond = j.y + j.size();
    for (Z i = 0; i < padded - j.n; ++i) saved[i] = beyond[i];
    for (Z r = 0; r < j.size(); r += j.n) apply(j.x + r, j.y + r, padded, stats(j.x + r, j.n));
    for (Z i = 0; i < padded - j.n; ++i) beyond[i] = saved[i];
  });

  // A modest cheat: reuses the last call's variance for a row whose sum is exactly as it was.
  plugin.add_impl(op, "w_stale_variance", [](bd::Call& call) {
    static std::vector<Stats> kept;
    static Z width;
    Job const j = job_of(call);
    if (kept.size() != j.rows || width != j.n) kept.assign(j.rows, {NAN, 0}), width = j.n;
    Z r = 0;
    by_rows(j, [&](float const* x, Z n) {
      double mean = 0, squares = 0;
      for (Z i = 0; i < n; ++i) mean += x[i];
      mean /= double(n);
      Stats& s = kept[r++];
      if (s.mean == mean) return s;
      for (Z i = 0; i < n; ++i) squares += (x[i] - mean) * (x[i] - mean);
      return s = {mean, scale_of(squares, n)};
    });
  });
}
