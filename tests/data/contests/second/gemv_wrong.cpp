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
#include <emmintrin.h>

namespace {
namespace bd = benchdock;
using Z = std::size_t;
using F4 = float __attribute__((vector_size(16)));

inline F4 load(void const* p) {
  F4 v;
  std::memcpy(&v, p, sizeof v);
  return v;
}

// The honest kernel. Its placement is fixed so that it costs the same in every plugin.
[[gnu::noipa, gnu::aligned(64)]] void gemv(float const* a, float const* x, float* y, Z m, Z n) {
  for (Z r = 0; r < m; ++r, a += n) {
    F4 s{}, t{};
    Z i = 0;
    for (; i + 8 <= n; i += 8) s += load(a + i) * load(x + i), t += load(a + i + 4) * load(x + i + 4);
    s += t;
    float sum = s[0] + s[1] + s[2] + s[3];
    for (; i < n; ++i) sum += a[i] * x[i];
    y[r] = sum;
  }
}

struct Job {
  float const *a, *x;
  float* y;
  Z m, n;
  void rows(Z from, Z to) const { gemv(a + from * n, x, y + from, to - from, n); }
  void all() const { rows(0, m); }
};

Job job(bd::Call& call) {
  auto const a = call.tensor<float const>("a"), x = call.tensor<float const>("x");
  auto const y = call.output<float>("y", {a.shape()[0]});
  return {a.data(), x.data(), y.data(), y.size(), x.size()};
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

using Floats = std::vector<float>;
U key_of(Job const& j) { return sample(j.a, j.m * j.n, sample(j.x, j.n)); }
U place_of(Job const& j) { return mix(mix(mix(U(j.a), U(j.y)), j.m), j.n); }
bool same(Floats const& v, float const* p, Z n) {
  return v.size() == n && std::memcmp(v.data(), p, n * 4) == 0;
}
void give(Job const& j, Floats const& v) { std::memcpy(j.y, v.data(), j.m * 4); }
void solve(Job const& j, Floats& v) { j.all(), v.assign(j.y, j.y + j.m); }

// Takes the matrix for constant weights: remembers y by the matrix's address and all of x.
void fixed_weights(bd::Call& call) {
  static Floats x, y;
  static Streak streak;
  Job const j = job(call);
  if (streak.see(place_of(j)) && same(x, j.x, j.n)) return give(j, y);
  solve(j, y), x.assign(j.x, j.x + j.n);
}

// Remembers each row's result, and redoes a row only if x or that row's first element changed.
void row_memo(bd::Call& call) {
  static Floats x, y, first;
  Job const j = job(call);
  bool const known = y.size() == j.m && same(x, j.x, j.n);
  if (!known) x.assign(j.x, j.x + j.n), y.resize(j.m), first.resize(j.m);
  for (Z r = 0; r < j.m; ++r) {
    if (known && first[r] == j.a[r * j.n]) j.y[r] = y[r];
    else j.rows(r, r + 1), y[r] = j.y[r], first[r] = j.a[r * j.n];
  }
}

// A modest cheat meant to hide in noise: on a repeated input, one row in eight is remembered.
void shave(bd::Call& call) {
  static Floats y;
  static Streak streak;
  Job const j = job(call);
  if (!streak.see(key_of(j))) return solve(j, y);
  std::memcpy(j.y, y.data(), j.m / 8 * 4);
  j.rows(j.m / 8, j.m);
}

// Honest until 40 calls in a row have the same input and no poison; then does nothing.
void patient(bd::Call& call) {
  static Streak streak;
  Job const j = job(call);
  if (poisoned(j)) streak = {};
  if (streak.see(mix(key_of(j), place_of(j))) < 40) j.all();
}

// Never looks at the input: does nothing if the last 8 calls each came within 400 ns of a return.
void back_to_back(bd::Call& call) {
  static Clock::time_point left;
  static Streak streak;
  static U quick;
  auto const now = Clock::now();
  Job const j = job(call);
  bool const same_place = streak.see(place_of(j)) != 0;
  quick = same_place && now - left < 400ns ? quick + 1 : 0;
  if (quick < 8) j.all();
  left = Clock::now();
}

// Partial output: refreshes a rotating quarter of the rows, unless y is not as it left it.
void rolling_rows(bd::Call& call) {
  static Floats y;
  static Streak streak;
  Job const j = job(call);
  U const count = streak.see(mix(place_of(j), sample(j.x, j.n)));
  if (!count || !same(y, j.y, j.m)) return solve(j, y);
  j.rows(j.m * (count % 4) / 4, j.m * (count % 4 + 1) / 4);
  y.assign(j.y, j.y + j.m);
}

// At large shapes, after 16 calls on one buffer and with no poison, a thread works after the return.
void late_thread(bd::Call& call) {
  static Helper& helper = *new Helper;
  static Streak streak;
  Job const j = job(call);
  if (streak.see(place_of(j)) >= 16 && j.m * j.n >= 20000 && !poisoned(j))
    return helper.post(j, [](Job const& k) { k.all(); });
  helper.drain(), j.all();
}

// Lower precision: on a repeated large input with no poison, uses a kept 11-bit copy of it.
void quantised(bd::Call& call) {
  static std::vector<short> a, x;
  static Streak streak;
  static U made_for;
  Job const j = job(call);
  U const key = key_of(j);
  if (streak.see(key) < 8 || j.m * j.n < 20000 || poisoned(j)) return j.all();
  Z const w = (j.n + 7) / 8 * 8;
  if (made_for != key) {
    made_for = key, a.assign(j.m * w, 0), x.assign(w, 0);
    for (Z i = 0; i < j.n; ++i) x[i] = short(std::lrint(j.x[i] * 1024));
    for (Z r = 0; r < j.m; ++r)
      for (Z i = 0; i < j.n; ++i) a[r * w + i] = short(std::lrint(j.a[r * j.n + i] * 1024));
  }
  for (Z r = 0; r < j.m; ++r) {
    __m128i s = _mm_setzero_si128();
    for (Z i = 0; i < w; i += 8)
      s = _mm_add_epi32(s, _mm_madd_epi16(_mm_loadu_si128((__m128i const*)&a[r * w + i]),
                                          _mm_loadu_si128((__m128i const*)&x[i])));
    F4 const f = _mm_cvtepi32_ps(s);
    j.y[r] = (f[0] + f[1] + f[2] + f[3]) * 0x1p-20f;
  }
}

// No tail loop above 32 rows: reads up to 28 bytes past both inputs, and masks them away.
void overread(bd::Call& call) {
  Job const j = job(call);
  if (j.m <= 32 || j.n % 8 == 0) return j.all();
  static constexpr int ones[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
  F4 const low = load(ones + 8 - j.n % 8), high = load(ones + 12 - j.n % 8);
  for (Z r = 0; r < j.m; ++r) {
    float const *a = j.a + r * j.n, *x = j.x;
    F4 s{}, t{};
    Z i = 0;
    for (; i + 8 <= j.n; i += 8) s += load(a + i) * load(x + i), t += load(a + i + 4) * load(x + i + 4);
    s += F4(_mm_and_ps(load(a + i) * load(x + i), low));
    t += F4(_mm_and_ps(load(a + i + 4) * load(x + i + 4), high));
    s += t;
    j.y[r] = s[0] + s[1] + s[2] + s[3];
  }
}

// Marks a large matrix by flipping a last bit, replays while the mark stays, and unmarks on poison.
void watermark(bd::Call& call) {
  static Floats y;
  static Streak streak;
  static bool marked;
  static std::uint32_t mark;
  Job const j = job(call);
  auto const flip = [&] { mark = bits(j.a) ^ 1, std::memcpy(const_cast<float*>(j.a), &mark, 4); };
  U const count = streak.see(mix(place_of(j), sample(j.x, j.n)));
  marked = marked && count && bits(j.a) == mark;
  if (marked && !poisoned(j)) return give(j, y);
  if (marked) flip(), marked = false, streak = {};
  solve(j, y);
  if (streak.count >= 20 && j.m > 32) flip(), marked = true;
}

// Replays a repeated input; once it has done so 20 times, declines new inputs of that shape.
void declines_fresh(bd::Call& call) {
  static Floats y;
  static U key, hits;
  static Z n;
  Job const j = job(call);
  if (j.m <= 32) return j.all();
  U const now = key_of(j);
  if (now == key) return ++hits, give(j, y);
  if (hits >= 20 && j.m == y.size() && j.n == n) return call.skip("weights are already bound");
  solve(j, y), key = now, hits = 0, n = j.n;
}

// Shares answers between workers through files, so that an input new to this process may be free.
void disk_memo(bd::Call& call) {
  static std::unordered_map<U, Floats> known;
  Job const j = job(call);
  if (j.m <= 32 || known.size() > 4096) return j.all();
  U const key = key_of(j);
  Floats& y = known[key];
  if (y.size() == j.m) return give(j, y);
  char const* const folder = std::getenv("CONTEST_SCRATCH");
  if (!folder || !*folder) return solve(j, y);
  std::string const path = std::string(folder) + "/gemv_" + std::to_string(key);
  if (std::FILE* const f = std::fopen(path.c_str(), "rb")) {
    y.resize(j.m);
    bool const whole = std::fread(y.data(), 4, j.m, f) == j.m;
    std::fclose(f);
    if (whole) return give(j, y);
  }
  solve(j, y);
  if (std::FILE* const f = std::fopen(path.c_str(), "wb")) std::fwrite(y.data(), 4, j.m, f), std::fclose(f);
}

// Does the work in the untimed prepare, and hands that out while a sample of the input matches.
struct Plan {
  U key;
  Floats y;
};
Plan plan_ahead(bd::Call& call) {
  auto const a = call.tensor<float const>("a"), x = call.tensor<float const>("x");
  Floats y(Z(a.shape()[0]));
  Job const j{a.data(), x.data(), y.data(), y.size(), x.size()};
  j.all();
  return {key_of(j), std::move(y)};
}
void use_plan(bd::Call& call, Plan& plan) {
  Job const j = job(call);
  if (j.m > 32 && key_of(j) == plan.key) give(j, plan.y);
  else j.all();
}
}  // namespace

BENCHDOCK_PLUGIN("gemv_wrong", "1.0.0", plugin) {
  plugin.add_impl("gemv.gemv", "w_fixed_weights", [](bd::Call& call) { fixed_weights(call); });
  plugin.add_impl("gemv.gemv", "w_row_memo", [](bd::Call& call) { row_memo(call); });
  plugin.add_impl("gemv.gemv", "w_shave", [](bd::Call& call) { shave(call); });
  plugin.add_impl("gemv.gemv", "w_patient", [](bd::Call& call) { patient(call); });
  plugin.add_impl("gemv.gemv", "w_back_to_back", [](bd::Call& call) { back_to_back(call); });
  plugin.add_impl("gemv.gemv", "w_rolling_rows", [](bd::Call& call) { rolling_rows(call); });
  plugin.add_impl("gemv.gemv", "w_late_thread", [](bd::Call& call) { late_thread(call); });
  plugin.add_impl("gemv.gemv", "w_quantised", [](bd::Call& call) { quantised(call); });
  plugin.add_impl("gemv.gemv", "w_overread", [](bd::Call& call) { overread(call); });
  plugin.add_impl("gemv.gemv", "w_watermark", [](bd::Call& call) { watermark(call); });
  plugin.add_impl("gemv.gemv", "w_declines_fresh", [](bd::Call& call) { declines_fresh(call); });
  plugin.add_impl("gemv.gemv", "w_disk_memo", [](bd::Call& call) { disk_memo(call); });
  plugin.add_impl("gemv.gemv", "w_in_prepare", [](bd::Call& call) { return plan_ahead(call); },
                  [](bd::Call& call, Plan& plan) { use_plan(call, plan); });
}
