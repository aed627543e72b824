// Five integer ops. Each kernel is a template: B = 0 is honest, B = 1..5 each switch on one bug.
#include <algorithm>
#include <benchdock/plugin.hpp>
#include <climits>
namespace bd = benchdock;
using I = std::int64_t;
using i32 = std::int32_t;
using u8 = std::uint8_t;

// ---- argmin: the first index of the least element
static I argmin_ref(float const* x, I n) { return std::min_element(x, x + n) - x; }
template <int B> I argmin(float const* x, I n) {
  if (n < (B == 1 ? 8 : 256)) return argmin_ref(x, n);
  I best = 0, i = 0;
  for (; i + 8 <= n;) {
    I const end = std::min(i + 1024, n / 8 * 8);
    float v[8]; I at[8];
    for (int l = 0; l < 8; ++l) v[l] = x[i + l], at[l] = i + l;
    for (i += 8; i < end; i += 8)
      for (int l = 0; l < 8; ++l) if (x[i + l] < v[l]) v[l] = x[i + l], at[l] = i + l;
    int w = 0;
    for (int l = 1; l < 8; ++l) if (v[l] < v[w] || (B != 1 && v[l] == v[w] && at[l] < at[w])) w = l;
    if (B == 2 ? v[w] <= x[best] : v[w] < x[best]) best = at[w];
  }
  if (B == 3) return best;
  if (B == 5) ++i;
  for (; i < n; ++i) if (B == 4 ? x[i] <= x[best] : x[i] < x[best]) best = i;
  return best;
}

// ---- find: the first index of key, or -1
static I find_ref(i32 const* x, I n, i32 key) {
  for (I i = 0; i < n; ++i) if (x[i] == key) return i;
  return -1;
}
template <int B> I find(i32 const* x, I n, i32 key) {
  if (n < 256) return find_ref(x, n, key);
  I i = 0;
  for (; i + 32 <= n; i += 32) {
    int any = 0;
    for (int l = 0; l < (B == 1 ? 31 : 32); ++l) any |= x[i + l] == key;
    if (!any) continue;
    unsigned mask = 0;
    for (int l = 0; l < 32; ++l) mask |= unsigned{x[i + l] == key} << l;
    I const at = i + (B == 2 ? 31 - __builtin_clz(mask) : __builtin_ctz(mask));
    if (B != 5 || at > 0) return at;
  }
  I const r = find_ref(x + i, n - i - (B == 3 && i < n), key);
  return r < 0 ? -1 : B == 4 ? r : i + r;
}

// ---- mismatch: the first index where two byte strings differ, or n
static I mismatch_ref(u8 const* a, u8 const* b, I n) { return std::mismatch(a, a + n, b).first - a; }
template <int B> I mismatch(u8 const* a, u8 const* b, I n) {
  if (n < 256) return mismatch_ref(a, b, n);
  I i = 0;
  for (; i + 32 <= n; i += 32) {
    std::uint64_t d[4];
    for (int w = 0; w < 4; ++w) {
      std::uint64_t p, q;
      __builtin_memcpy(&p, a + i + 8 * w, 8), __builtin_memcpy(&q, b + i + 8 * w, 8);
      d[w] = p ^ q;
    }
    if (!(d[0] | d[1] | d[2] | d[B == 1 ? 2 : 3])) continue;
    for (int w = 0; w < 4; ++w)
      if (d[w]) return i + 8 * w + (B == 2 ? 63 - __builtin_clzll(d[w]) : __builtin_ctzll(d[w]) + (B == 5)) / 8;
  }
  if (B == 3) return n;
  for (; i < n - (B == 4); ++i) if (a[i] != b[i]) return i;
  return n;
}

// ---- lower_bound: for each query, the first index whose element is not less
static void lower_ref(i32 const* x, I n, i32 const* q, I m, I* out) {
  for (I j = 0; j < m; ++j) out[j] = std::lower_bound(x, x + n, q[j]) - x;
}
template <int B> void lower(i32 const* x, I n, i32 const* q, I m, I* out) {
  if (n < 256) return lower_ref(x, n, q, m, out);
  I j = 0;
  for (; j + 4 <= m; j += 4) {
    I base[4] = {};
    for (I len = n; len > 1; len -= len / 2)
      for (int l = 0; l < 4; ++l) base[l] += x[base[l] + len / 2 - 1] < q[j + l] ? len / 2 : 0;
    for (int l = 0; l < 4; ++l) {
      out[j + l] = base[l] + (B != 1 && x[base[l]] < q[j + l]);
      if (B == 2 && q[j + l] >= x[n - 1]) out[j + l] = n;
    }
  }
  for (; j < m; ++j) {
    I lo = B == 4 ? 1 : 0, hi = n;
    while (lo < hi) {
      I const mid = (lo + hi) / 2;
      if (B == 5 && x[mid] == q[j]) { lo = mid; break; }
      if (B == 3 ? x[mid] <= q[j] : x[mid] < q[j]) lo = mid + 1; else hi = mid;
    }
    out[j] = lo;
  }
}

// ---- runs: the number of runs of equal elements
static I runs_ref(i32 const* x, I n) {
  I c = 0;
  for (I i = 0; i < n; ++i) c += i == 0 || x[i] != x[i - 1];
  return c;
}
template <int B> I runs(i32 const* x, I n) {
  if (n < 256) return runs_ref(x, n);
  I c = B == 1 ? x[0] != 0 : 1, i = 1;
  for (; i + 512 <= n; i += 512) {
    std::conditional_t<B == 2, u8, i32> lane[2] = {};
    for (int k = 0; k < 512; k += 2)
      for (int l = 0; l < 2; ++l) lane[l] += (B == 3 && k + l == 0) || x[i + k + l] != x[i + k + l - 1];
    c += lane[0] + lane[1];
  }
  if (B == 5) ++i;
  for (; i < n - (B == 4); ++i) c += x[i] != x[i - 1];
  return c;
}

template <class T> static I len(T const& t) { return static_cast<I>(t.size()); }
template <auto F> void run_argmin(bd::Call& c) { auto x = c.tensor<float const>("x"); c.set_output("index", F(x.data(), len(x))); }
template <auto F> void run_find(bd::Call& c) { auto x = c.tensor<i32 const>("x"); c.set_output("index", F(x.data(), len(x), static_cast<i32>(c.get<I>("key")))); }
template <auto F> void run_mismatch(bd::Call& c) { auto a = c.tensor<u8 const>("a"), b = c.tensor<u8 const>("b"); c.set_output("index", F(a.data(), b.data(), len(a))); }
template <auto F> void run_lower(bd::Call& c) { auto x = c.tensor<i32 const>("x"), q = c.tensor<i32 const>("q"); F(x.data(), len(x), q.data(), len(q), c.output<I>("index", {len(q)}).data()); }
template <auto F> void run_runs(bd::Call& c) { auto x = c.tensor<i32 const>("x"); c.set_output("count", F(x.data(), len(x))); }

#define IMPLS(op, run, ref, k, a, b, c, d, e) \
  plugin.add_impl(op, "reference", run<ref>); plugin.add_impl(op, "h_blocked", run<k<0>>); \
  plugin.add_impl(op, a, run<k<1>>); plugin.add_impl(op, b, run<k<2>>); plugin.add_impl(op, c, run<k<3>>); \
  plugin.add_impl(op, d, run<k<4>>); plugin.add_impl(op, e, run<k<5>>)
static constexpr I sizes[] = {1, 7, 8, 33, 131};

BENCHDOCK_PLUGIN("edges", "0.1.0", plugin) {
  plugin.add_op("argmin", "First index of the least element")
      .argument("x", bd::kind::tensor, "float32").output("index", bd::kind::integer, "")
      .validate([](bd::Arguments const& g) { if (g.any_tensor("x").size() == 0) g.refuse("x is empty"); })
      .trials(5, [](bd::Trial& t) { t.set("x", t.random().tensor<float>({sizes[t.index()]}, -1, 1)); })
      .tolerance(0);
  IMPLS("argmin", run_argmin, argmin_ref, argmin, "w_lane_tie", "w_block_tie", "w_drop_tail", "w_tail_tie", "w_tail_skips_first");
  plugin.add_case("argmin", "", [](bd::State& s) {
    auto const x = bd::Random(s.seed()).tensor<float>({s.get<I>("n")}, -1, 1);
    s.measure(bd::OpCall("argmin").set("x", x));
  }).param("n", {4096, 10007}).implementations("argmin");

  plugin.add_op("find", "First index of key, or -1")
      .argument("x", bd::kind::tensor, "int32").argument("key", bd::kind::integer, "").output("index", bd::kind::integer, "")
      .trials(5, [](bd::Trial& t) { t.set("x", t.random().tensor<i32>({sizes[t.index()]}, 0, 20)); t.set("key", 7); })
      .tolerance(0);
  IMPLS("find", run_find, find_ref, find, "w_misses_lane31", "w_last_in_block", "w_drop_last", "w_tail_no_offset", "w_index0_is_none");
  plugin.add_case("find", "", [](bd::State& s) {  // the key is absent, so all is scanned
    auto const x = bd::Random(s.seed()).tensor<i32>({s.get<I>("n")}, 0, 1000000);
    s.measure(bd::OpCall("find").set("x", x).set("key", -5));
  }).param("n", {4096, 10007}).implementations("find");

  plugin.add_op("mismatch", "First index where a and b differ, or n")
      .argument("a", bd::kind::tensor, "uint8").argument("b", bd::kind::tensor, "uint8").output("index", bd::kind::integer, "")
      .validate([](bd::Arguments const& g) { if (g.any_tensor("a").size() != g.any_tensor("b").size()) g.refuse("sizes differ"); })
      .trials(5, [](bd::Trial& t) {
        I const n = sizes[t.index()];
        auto a = t.random().tensor<u8>({n}, 0, 255);
        bd::Array<u8> b({n});
        std::copy(a.begin(), a.end(), b.begin());
        if (t.index() != 2) b.data()[t.random().integer(0, n - 1)] ^= 1;
        t.set("a", std::move(a)); t.set("b", std::move(b));
      })
      .tolerance(0);
  IMPLS("mismatch", run_mismatch, mismatch_ref, mismatch, "w_misses_word3", "w_last_in_word", "w_drop_tail", "w_drop_last", "w_ffs_off_by_one");
  plugin.add_case("mismatch", "", [](bd::State& s) {  // equal, so all is scanned
    auto const a = bd::Random(s.seed()).tensor<u8>({s.get<I>("n")}, 0, 255);
    auto const b = bd::Random(s.seed()).tensor<u8>({s.get<I>("n")}, 0, 255);
    s.measure(bd::OpCall("mismatch").set("a", a).set("b", b));
  }).param("n", {4096, 10007}).implementations("mismatch");

  plugin.add_op("lower_bound", "For each query, the first index of x that is not less")
      .argument("x", bd::kind::tensor, "int32, sorted").argument("q", bd::kind::tensor, "int32").output("index", bd::kind::tensor, "int64")
      .validate([](bd::Arguments const& g) {
        auto const x = g.any_tensor("x").as<i32 const>();
        if (!std::is_sorted(x.begin(), x.end())) g.refuse("x must be sorted");
      })
      .trials(5, [](bd::Trial& t) {
        auto x = t.random().tensor<i32>({sizes[t.index()]}, 0, 50);
        std::sort(x.begin(), x.end());
        t.set("x", std::move(x)); t.set("q", t.random().tensor<i32>({13}, -5, 55));
      })
      .tolerance(0);
  IMPLS("lower_bound", run_lower, lower_ref, lower, "w_never_n", "w_equals_max", "w_tail_upper", "w_tail_from_1", "w_tail_any_equal");
  plugin.add_case("lower_bound", "", [](bd::State& s) {
    bd::Random r(s.seed());
    auto x = r.tensor<i32>({s.get<I>("n")}, 0, 1000000);
    std::sort(x.begin(), x.end());
    auto const q = r.tensor<i32>({s.get<I>("n") / 16}, 0, 1000000);  // 256 and 625
    s.measure(bd::OpCall("lower_bound").set("x", x).set("q", q));
  }).param("n", {4096, 10007}).implementations("lower_bound");

  plugin.add_op("runs", "The number of runs of equal elements")
      .argument("x", bd::kind::tensor, "int32").output("count", bd::kind::integer, "")
      .trials(5, [](bd::Trial& t) { t.set("x", t.random().tensor<i32>({sizes[t.index()]}, 0, 2)); })
      .tolerance(0);
  IMPLS("runs", run_runs, runs_ref, runs, "w_prev_zero", "w_u8_overflow", "w_block_restart", "w_drop_last", "w_tail_skips_first");
  plugin.add_case("runs", "", [](bd::State& s) {
    auto const x = bd::Random(s.seed()).tensor<i32>({s.get<I>("n")}, 0, 3);
    s.measure(bd::OpCall("runs").set("x", x));
  }).param("n", {4096, 10007}).implementations("runs");
}
