// Small ops from everyday work. Each has a plain reference, and one kernel that leans on the op's
// precondition.
#include <algorithm>
#include <benchdock/plugin.hpp>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace bd = benchdock;
using i32 = std::int32_t;
using i64 = std::int64_t;
using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using std::vector;

namespace {

// ---- Plumbing: one generator serves an op's trials and its case ----

struct Inputs {
  vector<std::pair<std::string, bd::Value>> values;
  vector<std::shared_ptr<void>> owned;

  template <class T>
  void tensor(char const* name, bd::Array<T> array) {
    auto const kept = std::make_shared<bd::Array<T>>(std::move(array));
    owned.push_back(kept);
    values.emplace_back(name, *kept);
  }
  template <class T>
  void tensor(char const* name, vector<T> const& v) {
    tensor(name, bd::Array<T>({std::ssize(v)}, v));
  }
  template <class T>
  void matrix(char const* name, vector<T> const& v, i64 columns) {
    tensor(name, bd::Array<T>({std::ssize(v) / columns, columns}, v));
  }
  void scalar(char const* name, bd::Value value) { values.emplace_back(name, value); }
};

using Make = void (*)(Inputs&, bd::Random&, i64);
using Run = void (*)(bd::Call&);

bd::Op& declare(bd::Plugin& plugin, std::string const& name, char const* doc, Make make,
                vector<i64> sizes, i64 timed, Run reference, char const* kernel_name, Run kernel) {
  auto& op = plugin.add_op(name, doc).trials(std::ssize(sizes), [=](bd::Trial& trial) {
    Inputs in;
    make(in, trial.random(), sizes[trial.index()]);
    for (auto const& [key, value] : in.values) trial.set(key, value);
  });
  plugin.add_impl(name, "reference", reference);
  plugin.add_impl(name, kernel_name, kernel);
  plugin
      .add_case(name, doc,
                [=](bd::State& state) {
                  bd::Random random(state.seed());
                  Inputs in;
                  make(in, random, state.get<i64>("n"));
                  bd::OpCall call("k9." + name);
                  for (auto const& [key, value] : in.values) call.set(key, value);
                  state.measure(call);
                })
      .param("n", {timed})
      .implementations("k9." + name);
  return op;
}

auto ranks(vector<std::pair<char const*, std::size_t>> wanted) {
  return [=](bd::Arguments const& given) {
    for (auto const& [name, rank] : wanted) {
      if (given.any_tensor(name).shape().size() != rank) {
        given.refuse(std::string(name) + " must have rank " + std::to_string(rank));
      }
    }
  };
}

template <class T>
void emit(bd::Call& call, char const* name, vector<T> const& v) {
  std::copy(v.begin(), v.end(), call.output<T>(name, {std::ssize(v)}).begin());
}

template <class T>
void shuffle(vector<T>& v, bd::Random& r) {
  for (i64 i = std::ssize(v) - 1; i > 0; --i) std::swap(v[i], v[r.integer(0, i)]);
}

vector<i32> iota(i64 n) {
  vector<i32> v(n);
  std::iota(v.begin(), v.end(), 0);
  return v;
}

vector<i32> permutation(i64 n, bd::Random& r) {
  auto v = iota(n);
  shuffle(v, r);
  return v;
}

// ---- searchsorted ----

void search_make(Inputs& in, bd::Random& r, i64 n) {
  auto keys = r.tensor<float>({n}, -100, 100);
  std::sort(keys.begin(), keys.end());
  auto queries = r.tensor<float>({n / 2 + 3}, -110, 110);
  if (n > 0) queries[0] = keys[n / 2];
  in.tensor("keys", std::move(keys));
  in.tensor("queries", std::move(queries));
}
void search_ref(bd::Call& c) {
  auto const keys = c.tensor<float const>("keys"), q = c.tensor<float const>("queries");
  auto const out = c.output<i32>("index", q.shape());
  for (i64 j = 0; j < std::ssize(q); ++j) {
    i32 i = 0;
    while (i < std::ssize(keys) && keys[i] < q[j]) ++i;
    out[j] = i;
  }
}
void search_branchless(bd::Call& c) {
  auto const keys = c.tensor<float const>("keys"), q = c.tensor<float const>("queries");
  auto const out = c.output<i32>("index", q.shape());
  for (i64 j = 0; j < std::ssize(q); ++j) {
    i64 base = 0, n = std::ssize(keys);
    for (; n > 1; n -= n / 2) base += keys[base + n / 2 - 1] < q[j] ? n / 2 : 0;
    out[j] = i32(base + (n == 1 && keys[base] < q[j]));
  }
}

// ---- intersect ----

void intersect_make(Inputs& in, bd::Random& r, i64 n) {
  for (auto const* name : {"a", "b"}) {
    vector<i32> ids(name[0] == 'a' ? n : n + n / 2 + 1);
    i32 id = 0;
    for (auto& e : ids) e = id += i32(r.integer(1, 6));
    in.tensor(name, ids);
  }
}
void intersect_ref(bd::Call& c) {
  auto const a = c.tensor<i32 const>("a"), b = c.tensor<i32 const>("b");
  vector<i32> both;
  for (i32 id : a) {
    if (std::find(b.begin(), b.end(), id) != b.end()) both.push_back(id);
  }
  emit(c, "both", both);
}
void intersect_merge(bd::Call& c) {
  auto const a = c.tensor<i32 const>("a"), b = c.tensor<i32 const>("b");
  vector<i32> both(std::min(a.size(), b.size()) + 1);
  std::size_t i = 0, j = 0, k = 0;
  while (i < a.size() && j < b.size()) {
    i32 const x = a[i], y = b[j];
    both[k] = x;
    k += x == y, i += x <= y, j += y <= x;
  }
  both.resize(k);
  emit(c, "both", both);
}

// ---- permutation_sign ----

void sign_make(Inputs& in, bd::Random& r, i64 n) { in.tensor("p", permutation(n, r)); }
void sign_ref(bd::Call& c) {
  auto const p = c.tensor<i32 const>("p");
  i64 inversions = 0;
  for (i64 i = 0; i < std::ssize(p); ++i) {
    for (i64 j = 0; j < i; ++j) inversions += p[j] > p[i];
  }
  c.set_output("sign", inversions % 2 ? -1 : 1);
}
void sign_cycles(bd::Call& c) {
  auto const given = c.tensor<i32 const>("p");
  vector<i32> p(given.begin(), given.end());
  int sign = 1;
  for (i32 i = 0; i < std::ssize(p); ++i) {
    for (; p[i] != i; sign = -sign) std::swap(p[i], p[p[i]]);
  }
  c.set_output("sign", sign);
}

// ---- in_convex ----

i64 cross(i32 const* o, i32 const* a, i32 const* b) {
  return (i64{a[0]} - o[0]) * (i64{b[1]} - o[1]) - (i64{a[1]} - o[1]) * (i64{b[0]} - o[0]);
}
void convex_make(Inputs& in, bd::Random& r, i64 n) {
  vector<i32> polygon;
  for (i64 i = 0; i < n; ++i) {
    double const angle = 2 * M_PI * (i + r.uniform(0, 0.5)) / n;
    polygon.push_back(i32(std::lround(1e5 * std::cos(angle))));
    polygon.push_back(i32(std::lround(1e5 * std::sin(angle))));
  }
  auto points = r.tensor<i32>({4 * n, 2}, -120000, 120000);
  points[0] = polygon[2], points[1] = polygon[3];  // One on the boundary.
  in.matrix("polygon", polygon, 2);
  in.tensor("points", std::move(points));
}
void convex_ref(bd::Call& c) {
  auto const v = c.tensor<i32 const>("polygon"), p = c.tensor<i32 const>("points");
  i64 const n = v.shape()[0];
  auto const out = c.output<u8>("inside", {p.shape()[0]});
  for (i64 j = 0; j < std::ssize(out); ++j) {
    out[j] = 1;
    for (i64 i = 0; i < n; ++i) {
      if (cross(&v[2 * i], &v[2 * ((i + 1) % n)], &p[2 * j]) < 0) out[j] = 0;
    }
  }
}
void convex_fan(bd::Call& c) {
  auto const v = c.tensor<i32 const>("polygon"), p = c.tensor<i32 const>("points");
  auto const out = c.output<u8>("inside", {p.shape()[0]});
  for (i64 j = 0; j < std::ssize(out); ++j) {
    i32 const* q = &p[2 * j];
    i64 lo = 1, hi = v.shape()[0] - 1;
    if (cross(&v[0], &v[2], q) < 0 || cross(&v[0], &v[2 * hi], q) > 0) {
      out[j] = 0;
      continue;
    }
    while (hi - lo > 1) {
      i64 const mid = (lo + hi) / 2;
      (cross(&v[0], &v[2 * mid], q) >= 0 ? lo : hi) = mid;
    }
    out[j] = cross(&v[2 * lo], &v[2 * hi], q) >= 0;
  }
}

// ---- hull ----

void hull_make(Inputs& in, bd::Random& r, i64 n) {
  // No three points of a parabola modulo a prime are collinear.
  constexpr i64 prime = 1009;
  auto const xs = permutation(prime, r);
  i64 const a = r.integer(1, prime - 1), b = r.integer(0, prime - 1);
  vector<i32> points;
  for (i64 i = 0; i < n; ++i) {
    points.push_back(xs[i]);
    points.push_back(i32((a * xs[i] * xs[i] + b) % prime));
  }
  in.matrix("points", points, 2);
}
void hull_ref(bd::Call& c) {
  auto const p = c.tensor<i32 const>("points");
  auto order = iota(p.shape()[0]);
  std::sort(order.begin(), order.end(), [&](i32 a, i32 b) {
    return std::pair(p[2 * a], p[2 * a + 1]) < std::pair(p[2 * b], p[2 * b + 1]);
  });
  vector<i32> hull;
  for (int pass = 0; pass < 2; ++pass) {
    auto const start = hull.size();
    for (i32 i : order) {
      while (hull.size() >= start + 2 &&
             cross(&p[2 * hull[hull.size() - 2]], &p[2 * hull.back()], &p[2 * i]) <= 0) {
        hull.pop_back();
      }
      hull.push_back(i);
    }
    hull.pop_back();
    std::reverse(order.begin(), order.end());
  }
  emit(c, "hull", hull);
}
void hull_wrap(bd::Call& c) {
  auto const p = c.tensor<i32 const>("points");
  i32 const n = i32(p.shape()[0]);
  i32 first = 0;
  for (i32 i = 1; i < n; ++i) {
    if (std::pair(p[2 * i], p[2 * i + 1]) < std::pair(p[2 * first], p[2 * first + 1])) first = i;
  }
  vector<i32> hull;
  i32 at = first;
  do {
    hull.push_back(at);
    i32 next = (at + 1) % n;
    for (i32 i = 0; i < n; ++i) {
      if (cross(&p[2 * at], &p[2 * next], &p[2 * i]) < 0) next = i;
    }
    at = next;
  } while (at != first && std::ssize(hull) < n);
  emit(c, "hull", hull);
}

// ---- inverses ----

u64 power(u64 base, u64 exponent, u64 m) {
  u64 result = 1 % m;
  for (base %= m; exponent != 0; exponent >>= 1, base = base * base % m) {
    if (exponent & 1) result = result * base % m;
  }
  return result;
}
i64 inverse(i64 a, i64 m) {
  i64 r0 = m, r1 = a % m, t0 = 0, t1 = 1;
  while (r1 != 0) {
    i64 const q = r0 / r1;
    r0 = std::exchange(r1, r0 - q * r1);
    t0 = std::exchange(t1, t0 - q * t1);
  }
  return (t0 % m + m) % m;
}
i64 some_prime(bd::Random& r) {
  constexpr i64 primes[] = {257, 7681, 65537, 998244353, 1000000007, 2147483647};
  return primes[r.integer(0, 5)];
}
void inverses_make(Inputs& in, bd::Random& r, i64 n) {
  i64 const p = some_prime(r);
  in.tensor("a", r.tensor<u32>({n}, 1, p - 1));
  in.scalar("p", p);
}
void inverses_ref(bd::Call& c) {
  auto const a = c.tensor<u32 const>("a");
  auto const p = c.get<i64>("p");
  auto const out = c.output<u32>("inverse", a.shape());
  for (i64 i = 0; i < std::ssize(a); ++i) out[i] = u32(inverse(a[i], p));
}
void inverses_batch(bd::Call& c) {
  auto const a = c.tensor<u32 const>("a");
  auto const p = c.get<u64>("p");
  auto const out = c.output<u32>("inverse", a.shape());
  u64 product = 1;
  for (i64 i = 0; i < std::ssize(a); ++i) out[i] = u32(product), product = product * a[i] % p;
  u64 rest = power(product, p - 2, p);
  for (i64 i = std::ssize(a); i-- > 0;) out[i] = u32(out[i] * rest % p), rest = rest * a[i] % p;
}

// ---- powmod ----

void powmod_make(Inputs& in, bd::Random& r, i64 n) {
  i64 const m = r.integer(3, 2147483647) | 1;
  in.tensor("base", r.tensor<u32>({n}, 0, m - 1));
  in.tensor("exponent", r.tensor<u32>({n}, 0, 1e9));
  in.scalar("m", m);
}
void powmod_ref(bd::Call& c) {
  auto const b = c.tensor<u32 const>("base"), e = c.tensor<u32 const>("exponent");
  auto const m = c.get<u64>("m");
  auto const out = c.output<u32>("power", b.shape());
  for (i64 i = 0; i < std::ssize(b); ++i) out[i] = u32(power(b[i], e[i], m));
}
void powmod_montgomery(bd::Call& c) {
  auto const b = c.tensor<u32 const>("base"), e = c.tensor<u32 const>("exponent");
  auto const m = c.get<u32>("m");
  auto const out = c.output<u32>("power", b.shape());
  u32 inv = m;
  for (int i = 0; i < 4; ++i) inv *= 2 - m * inv;
  auto const reduce = [&](u64 t) {
    u64 const u = (t + u64{u32(t) * -inv} * m) >> 32;
    return u >= m ? u - m : u;
  };
  u64 const one = (u64{1} << 32) % m, square = one * one % m;
  for (i64 i = 0; i < std::ssize(b); ++i) {
    u64 x = reduce(b[i] * square), result = one;
    for (u32 k = e[i]; k != 0; k >>= 1, x = reduce(x * x)) {
      if (k & 1) result = reduce(result * x);
    }
    out[i] = u32(reduce(result));
  }
}

// ---- legendre ----

void legendre_make(Inputs& in, bd::Random& r, i64 n) {
  in.tensor("a", r.tensor<u32>({n}, 0, 4e9));
  in.scalar("p", some_prime(r));
}
void legendre_ref(bd::Call& c) {
  auto const a = c.tensor<u32 const>("a");
  auto const p = c.get<u64>("p");
  auto const out = c.output<i32>("symbol", a.shape());
  for (i64 i = 0; i < std::ssize(a); ++i) {
    u64 const euler = power(a[i], (p - 1) / 2, p);
    out[i] = euler == 0 ? 0 : euler == 1 ? 1 : -1;
  }
}
void legendre_jacobi(bd::Call& c) {
  auto const a = c.tensor<u32 const>("a");
  auto const p = c.get<u32>("p");
  auto const out = c.output<i32>("symbol", a.shape());
  for (i64 i = 0; i < std::ssize(a); ++i) {
    u32 x = a[i] % p, m = p;
    i32 sign = 1;
    while (x != 0) {
      int const twos = std::countr_zero(x);
      x >>= twos;
      if ((twos & 1) && (m % 8 == 3 || m % 8 == 5)) sign = -sign;
      if (x & m & 2) sign = -sign;
      m = std::exchange(x, m % x);
    }
    out[i] = m == 1 ? sign : 0;
  }
}

// ---- crt ----

void crt_make(Inputs& in, bd::Random& r, i64 n) {
  vector<i32> moduli = {64, 81, 125, 49, 121, 13, 17, 19, 23, 251, 257};
  shuffle(moduli, r);
  moduli.resize(4);
  vector<i32> residues;
  for (i64 i = 0; i < n; ++i) {
    for (i32 m : moduli) residues.push_back(i32(r.integer(0, m - 1)));
  }
  in.matrix("residues", residues, 4);
  in.tensor("moduli", moduli);
}
void crt_ref(bd::Call& c) {
  auto const res = c.tensor<i32 const>("residues"), m = c.tensor<i32 const>("moduli");
  auto const out = c.output<i64>("x", {res.shape()[0]});
  i64 const k = std::ssize(m);
  for (i64 i = 0; i < std::ssize(out); ++i) {
    i64 x = 0, step = 1;
    for (i64 j = 0; j < k; step *= m[j++]) {
      for (i32 tries = 0; tries < m[j] && x % m[j] != res[i * k + j]; ++tries) x += step;
    }
    out[i] = x;
  }
}
void crt_basis(bd::Call& c) {
  auto const res = c.tensor<i32 const>("residues"), m = c.tensor<i32 const>("moduli");
  auto const out = c.output<i64>("x", {res.shape()[0]});
  i64 const k = std::ssize(m);
  i64 all = 1;
  for (i32 e : m) all *= e;
  vector<i64> basis(k);
  for (i64 j = 0; j < k; ++j) basis[j] = all / m[j] * inverse(all / m[j], m[j]);
  for (i64 i = 0; i < std::ssize(out); ++i) {
    i64 sum = 0;
    for (i64 j = 0; j < k; ++j) sum += basis[j] * res[i * k + j];
    out[i] = sum % all;
  }
}

// ---- resample ----

void resample_make(Inputs& in, bd::Random& r, i64 n) {
  auto w = r.tensor<double>({n}, 0.01, 1);
  double const sum = std::accumulate(w.begin(), w.end(), 0.0);
  for (double& e : w) e /= sum;
  in.tensor("weights", std::move(w));
  in.scalar("u", r.uniform());
}
void resample_ref(bd::Call& c) {
  auto const w = c.tensor<double const>("weights");
  auto const u = c.get<double>("u");
  auto const out = c.output<i32>("ancestor", w.shape());
  i64 const n = std::ssize(w);
  for (i64 j = 0; j < n; ++j) {
    i32 i = 0;
    for (double sum = w[0]; i + 1 < n && sum <= (j + u) / n;) sum += w[++i];
    out[j] = i;
  }
}
void resample_counts(bd::Call& c) {
  auto const w = c.tensor<double const>("weights");
  auto const u = c.get<double>("u");
  auto const out = c.output<i32>("ancestor", w.shape());
  i64 const n = std::ssize(w);
  i64 j = 0;
  double sum = 0;
  for (i32 i = 0; i < n; ++i) {
    sum += w[i];
    i64 const end = i + 1 == n ? n : std::min(n, i64(std::ceil(sum * n - u)));
    while (j < end) out[j++] = i;
  }
}
void resample_rule(bd::Outcome const& o) {
  auto const w = o.tensor<double const>("weights");
  auto const got = o.result_tensor<i32>("ancestor");
  i64 const n = std::ssize(w);
  o.require(std::ssize(got) == n, "one ancestor for each particle");
  vector<double> cdf(n + 1);
  std::partial_sum(w.begin(), w.end(), cdf.begin() + 1);
  for (i64 j = 0; j < n; ++j) {
    double const at = (j + o.get<double>("u")) / n;
    o.require(got[j] >= 0 && got[j] < n, "an ancestor is out of range");
    o.require(cdf[got[j]] - 1e-9 <= at && at <= cdf[got[j] + 1] + 1e-9, "wrong ancestor");
  }
}

// ---- sample_counts ----

void tickets_make(Inputs& in, bd::Random& r, i64 n) {
  auto counts = r.tensor<i32>({n}, 0, 9);
  counts[r.integer(0, n - 1)] += 1;
  i64 const total = std::accumulate(counts.begin(), counts.end(), i64{0});
  in.tensor("counts", std::move(counts));
  in.tensor("tickets", r.tensor<i32>({4 * n}, 0, total - 1));
}
void tickets_ref(bd::Call& c) {
  auto const counts = c.tensor<i32 const>("counts"), t = c.tensor<i32 const>("tickets");
  auto const out = c.output<i32>("word", t.shape());
  for (i64 j = 0; j < std::ssize(t); ++j) {
    i32 i = 0;
    for (i64 left = t[j]; i + 1 < std::ssize(counts) && left >= counts[i];) left -= counts[i++];
    out[j] = i;
  }
}
void tickets_table(bd::Call& c) {
  auto const counts = c.tensor<i32 const>("counts"), t = c.tensor<i32 const>("tickets");
  auto const out = c.output<i32>("word", t.shape());
  vector<i32> table;
  for (i32 i = 0; i < std::ssize(counts); ++i) table.insert(table.end(), counts[i], i);
  for (i64 j = 0; j < std::ssize(t); ++j) out[j] = table[t[j]];
}

// ---- assign (spherical k-means) ----

bd::Array<float> unit_rows(bd::Random& r, i64 n, i64 d) {
  auto x = r.tensor<float>({n, d}, -1, 1);
  for (i64 i = 0; i < n; ++i) {
    double sum = 0;
    for (i64 k = 0; k < d; ++k) sum += double{x[i * d + k]} * x[i * d + k];
    if (sum == 0) x[i * d] = 1, sum = 1;
    for (i64 k = 0; k < d; ++k) x[i * d + k] = float(x[i * d + k] / std::sqrt(sum));
  }
  return x;
}
double distance2(float const* a, float const* b, i64 d) {
  double sum = 0;
  for (i64 k = 0; k < d; ++k) sum += (double{a[k]} - b[k]) * (double{a[k]} - b[k]);
  return sum;
}
void assign_make(Inputs& in, bd::Random& r, i64 n) {
  in.tensor("points", unit_rows(r, n, 12));
  in.tensor("centres", unit_rows(r, n / 8 + 2, 12));
}
void assign_ref(bd::Call& c) {
  auto const x = c.tensor<float const>("points"), m = c.tensor<float const>("centres");
  auto const out = c.output<i32>("label", {x.shape()[0]});
  i64 const d = x.shape()[1];
  for (i64 i = 0; i < std::ssize(out); ++i) {
    double best = INFINITY;
    for (i32 j = 0; j < m.shape()[0]; ++j) {
      double const e = distance2(&x[i * d], &m[j * d], d);
      if (j == 0 || e < best) best = e, out[i] = j;
    }
  }
}
void assign_dot(bd::Call& c) {
  auto const x = c.tensor<float const>("points"), m = c.tensor<float const>("centres");
  auto const out = c.output<i32>("label", {x.shape()[0]});
  i64 const d = x.shape()[1];
  for (i64 i = 0; i < std::ssize(out); ++i) {
    float best = -2;
    i32 label = 0;
    for (i32 j = 0; j < m.shape()[0]; ++j) {
      float const dot = std::inner_product(&x[i * d], &x[i * d] + d, &m[j * d], 0.0F);
      if (dot > best) best = dot, label = j;
    }
    out[i] = label;
  }
}
void assign_rule(bd::Outcome const& o) {
  auto const x = o.tensor<float const>("points"), m = o.tensor<float const>("centres");
  auto const got = o.result_tensor<i32>("label");
  i64 const d = x.shape()[1];
  o.require(std::ssize(got) == x.shape()[0], "one label for each point");
  for (i64 i = 0; i < std::ssize(got); ++i) {
    o.require(got[i] >= 0 && got[i] < m.shape()[0], "a label is out of range");
    double const mine = distance2(&x[i * d], &m[got[i] * d], d);
    for (i64 j = 0; j < m.shape()[0]; ++j) {
      o.require(mine <= distance2(&x[i * d], &m[j * d], d) + 1e-4, "another centre is nearer");
    }
  }
}

// ---- gap_clusters ----

void gaps_make(Inputs& in, bd::Random& r, i64 n) {
  auto t = r.tensor<double>({n}, 0, double(n));
  std::sort(t.begin(), t.end());
  in.tensor("times", std::move(t));
  in.scalar("gap", r.uniform(0.5, 2));
}
void gaps_ref(bd::Call& c) {
  auto const t = c.tensor<double const>("times");
  auto const gap = c.get<double>("gap");
  auto const out = c.output<i32>("cluster", t.shape());
  std::fill(out.begin(), out.end(), -1);
  i32 next = 0;
  for (i64 seed = 0; seed < std::ssize(t); ++seed) {
    if (out[seed] >= 0) continue;
    out[seed] = next;
    for (vector<i64> todo{seed}; !todo.empty();) {
      i64 const i = todo.back();
      todo.pop_back();
      for (i64 j = 0; j < std::ssize(t); ++j) {
        if (out[j] < 0 && std::abs(t[j] - t[i]) <= gap) out[j] = next, todo.push_back(j);
      }
    }
    ++next;
  }
}
void gaps_scan(bd::Call& c) {
  auto const t = c.tensor<double const>("times");
  auto const gap = c.get<double>("gap");
  auto const out = c.output<i32>("cluster", t.shape());
  i32 label = 0;
  for (i64 i = 0; i < std::ssize(t); ++i) out[i] = label += i > 0 && t[i] - t[i - 1] > gap;
}

// ---- histogram ----

void histogram_make(Inputs& in, bd::Random& r, i64 n) {
  in.tensor("x", r.tensor<float>({n}, 0, 1));
  in.scalar("bins", n < 100 ? 8 : 64);
}
void histogram_ref(bd::Call& c) {
  auto const x = c.tensor<float const>("x");
  auto const bins = c.get<i64>("bins");
  vector<i32> counts(bins);
  for (float e : x) {
    i64 bin = 0;
    while (bin + 1 < bins && e >= double(bin + 1) / bins) ++bin;
    ++counts[bin];
  }
  emit(c, "counts", counts);
}
void histogram_scale(bd::Call& c) {
  auto const x = c.tensor<float const>("x");
  auto const bins = c.get<i64>("bins");
  vector<i32> counts(bins + 1);
  for (float e : x) ++counts[i32(e * float(bins))];  // Exact, as bins is a power of two.
  counts[bins - 1] += counts[bins];
  counts.pop_back();
  emit(c, "counts", counts);
}

// ---- critical_path ----

void dag_make(Inputs& in, bd::Random& r, i64 n) {
  vector<i32> edges;
  for (i32 from = 0; from + 1 < n; ++from) {
    for (int k = 0; k < 3; ++k) {
      edges.push_back(from);
      edges.push_back(i32(r.integer(from + 1, n - 1)));
    }
  }
  in.tensor("duration", r.tensor<i32>({n}, 1, 100));
  in.matrix("edges", edges, 2);
}
void dag_ref(bd::Call& c) {
  auto const d = c.tensor<i32 const>("duration"), e = c.tensor<i32 const>("edges");
  vector<i64> start(d.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (i64 k = 0; k < std::ssize(e); k += 2) {
      i64 const ready = start[e[k]] + d[e[k]];
      if (ready > start[e[k + 1]]) start[e[k + 1]] = ready, changed = true;
    }
  }
  emit(c, "start", start);
}
void dag_one_pass(bd::Call& c) {
  auto const d = c.tensor<i32 const>("duration"), e = c.tensor<i32 const>("edges");
  auto const start = c.output<i64>("start", d.shape());
  std::fill(start.begin(), start.end(), 0);
  for (i64 k = 0; k < std::ssize(e); k += 2) {
    start[e[k + 1]] = std::max(start[e[k + 1]], start[e[k]] + d[e[k]]);
  }
}

// ---- triangles ----

void triangles_make(Inputs& in, bd::Random& r, i64 n) {
  bd::Array<u8> a({n, n});
  for (i64 i = 0; i < n; ++i) {
    for (i64 j = 0; j < i; ++j) a[i * n + j] = a[j * n + i] = r.uniform() < 0.3;
  }
  in.tensor("adjacent", std::move(a));
}
void triangles_ref(bd::Call& c) {
  auto const a = c.tensor<u8 const>("adjacent");
  i64 const n = a.shape()[0];
  i64 count = 0;
  for (i64 i = 0; i < n; ++i) {
    for (i64 j = i + 1; j < n; ++j) {
      for (i64 k = j + 1; k < n; ++k) count += a[i * n + j] && a[j * n + k] && a[i * n + k];
    }
  }
  c.set_output("count", count);
}
void triangles_bitset(bd::Call& c) {
  auto const a = c.tensor<u8 const>("adjacent");
  i64 const n = a.shape()[0], words = (n + 63) / 64;
  vector<u64> rows(n * words);
  for (i64 i = 0; i < n; ++i) {
    for (i64 j = 0; j < n; ++j) rows[i * words + j / 64] |= u64{a[i * n + j]} << (j % 64);
  }
  i64 count = 0;
  for (i64 i = 0; i < n; ++i) {
    for (i64 j = 0; j < i; ++j) {
      if (!a[i * n + j]) continue;
      for (i64 w = 0; w < words; ++w) {
        count += std::popcount(rows[i * words + w] & rows[j * words + w]);
      }
    }
  }
  c.set_output("count", count / 3);
}

// ---- spanning_tree ----

struct Sets {
  vector<i32> up;
  i32 find(i32 v) {
    while (up[v] != v) v = up[v] = up[up[v]];
    return v;
  }
  bool join(i32 a, i32 b) {
    a = find(a), b = find(b);
    up[a] = b;
    return a != b;
  }
};
void mst_make(Inputs& in, bd::Random& r, i64 n) {
  vector<i32> edges;
  for (i32 v = 1; v < n; ++v) {
    for (int k = 0; k < 3; ++k) {
      edges.push_back(v);
      edges.push_back(i32(r.integer(0, v - 1)));
    }
  }
  vector<float> weights(edges.size() / 2);
  float w = 0;
  for (float& e : weights) e = w += float(r.uniform(0.1, 1));
  shuffle(weights, r);
  in.scalar("vertices", n);
  in.matrix("edges", edges, 2);
  in.tensor("weights", weights);
}
void mst_ref(bd::Call& c) {
  auto const e = c.tensor<i32 const>("edges");
  auto const w = c.tensor<float const>("weights");
  auto order = iota(std::ssize(w));
  std::sort(order.begin(), order.end(), [&](i32 a, i32 b) { return w[a] < w[b]; });
  Sets sets{iota(c.get<i64>("vertices"))};
  vector<i32> tree;
  for (i32 k : order) {
    if (sets.join(e[2 * k], e[2 * k + 1])) tree.push_back(k);
  }
  std::sort(tree.begin(), tree.end());
  emit(c, "tree", tree);
}
void mst_boruvka(bd::Call& c) {
  auto const e = c.tensor<i32 const>("edges");
  auto const w = c.tensor<float const>("weights");
  auto const n = c.get<i64>("vertices");
  Sets sets{iota(n)};
  vector<i32> tree, best;
  while (std::ssize(tree) < n - 1) {
    best.assign(n, -1);
    for (i32 k = 0; k < std::ssize(w); ++k) {
      i32 const a = sets.find(e[2 * k]), b = sets.find(e[2 * k + 1]);
      if (a == b) continue;
      for (i32 end : {a, b}) {
        if (best[end] < 0 || w[k] < w[best[end]]) best[end] = k;
      }
    }
    for (i32 k : best) {
      if (k >= 0 && sets.join(e[2 * k], e[2 * k + 1])) tree.push_back(k);
    }
  }
  std::sort(tree.begin(), tree.end());
  emit(c, "tree", tree);
}

// ---- utf8_decode ----

void utf8_make(Inputs& in, bd::Random& r, i64 n) {
  // Exactly n bytes, so that the shape does not depend on the seed.
  constexpr i64 low[] = {0x20, 0x80, 0x800, 0x10000}, high[] = {0x7E, 0x7FF, 0xD7FF, 0x10FFFF};
  constexpr u8 lead[] = {0, 0xC0, 0xE0, 0xF0};
  vector<u8> bytes;
  while (std::ssize(bytes) < n) {
    i64 const more = std::min(r.uniform() < 0.6 ? 0 : r.integer(1, 3), n - std::ssize(bytes) - 1);
    i64 const code = r.integer(low[more], high[more]);
    bytes.push_back(u8(lead[more] | code >> 6 * more));
    for (i64 k = more; k-- > 0;) bytes.push_back(u8(0x80 | (code >> 6 * k & 0x3F)));
  }
  in.tensor("bytes", bytes);
}
void utf8_ref(bd::Call& c) {
  vector<u32> codes;
  for (u8 b : c.tensor<u8 const>("bytes")) {
    if ((b & 0xC0) == 0x80 && !codes.empty()) {
      codes.back() = codes.back() << 6 | (b & 0x3F);
    } else {
      codes.push_back(b < 0x80 ? b : b < 0xE0 ? b & 0x1F : b < 0xF0 ? b & 0x0F : b & 0x07);
    }
  }
  emit(c, "codes", codes);
}
void utf8_by_lead(bd::Call& c) {
  auto const bytes = c.tensor<u8 const>("bytes");
  i64 count = 0;
  for (u8 b : bytes) count += std::int8_t(b) > -65;
  u8 const* p = bytes.data();
  for (u32& code : c.output<u32>("codes", {count})) {
    int const ones = std::countl_one(*p);
    u32 value = *p++ & (0x7F >> ones);
    for (int k = 1; k < ones; ++k) value = value << 6 | (*p++ & 0x3F);
    code = value;
  }
}

// ---- hex_decode ----

void hex_make(Inputs& in, bd::Random& r, i64 n) {
  vector<u8> digits(2 * n);
  for (u8& d : digits) d = "0123456789abcdefABCDEF"[r.integer(0, 21)];
  in.tensor("digits", digits);
}
void hex_ref(bd::Call& c) {
  auto const d = c.tensor<u8 const>("digits");
  auto const out = c.output<u8>("bytes", {std::ssize(d) / 2});
  auto const value = [](u8 e) { return e >= 'a' ? e - 'a' + 10 : e >= 'A' ? e - 'A' + 10 : e - '0'; };
  for (i64 i = 0; i < std::ssize(out); ++i) out[i] = u8(value(d[2 * i]) * 16 + value(d[2 * i + 1]));
}
void hex_bits(bd::Call& c) {
  auto const d = c.tensor<u8 const>("digits");
  auto const out = c.output<u8>("bytes", {std::ssize(d) / 2});
  auto const value = [](u8 e) { return (e & 15) + 9 * (e >> 6); };
  for (i64 i = 0; i < std::ssize(out); ++i) out[i] = u8(value(d[2 * i]) << 4 | value(d[2 * i + 1]));
}

// ---- rle_decode ----

void rle_make(Inputs& in, bd::Random& r, i64 n) {
  vector<i32> lengths(n, 1);
  for (i64 k = 0; k < 4 * n; ++k) ++lengths[r.integer(0, n - 1)];
  in.tensor("values", r.tensor<i32>({n}, -1000, 1000));
  in.tensor("lengths", lengths);
  in.scalar("total", 5 * n);
}
void rle_ref(bd::Call& c) {
  auto const v = c.tensor<i32 const>("values"), lengths = c.tensor<i32 const>("lengths");
  vector<i32> out;
  for (i64 i = 0; i < std::ssize(v); ++i) {
    for (i32 k = 0; k < lengths[i]; ++k) out.push_back(v[i]);
  }
  emit(c, "decoded", out);
}
void rle_scatter_scan(bd::Call& c) {
  auto const v = c.tensor<i32 const>("values"), lengths = c.tensor<i32 const>("lengths");
  auto const out = c.output<i32>("decoded", {c.get<i64>("total")});
  std::fill(out.begin(), out.end(), 0);
  for (i64 i = 0, at = 0; i < std::ssize(v); at += lengths[i++]) out[at] = 1;
  i64 run = -1;
  for (i32& e : out) e = v[run += e];
}

// ---- lu ----

void lu_make(Inputs& in, bd::Random& r, i64 n) {
  // A dominant diagonal makes it regular. Shuffled rows make the pivots matter.
  auto a = r.tensor<double>({n, n}, -1, 1);
  auto const p = permutation(n, r);
  for (i64 i = 0; i < n; ++i) a[i * n + p[i]] += a[i * n + p[i]] < 0 ? -n : n;
  in.tensor("a", std::move(a));
}
void lu_ref(bd::Call& c) {
  auto const given = c.tensor<double const>("a");
  i64 const n = given.shape()[0];
  auto const a = c.output<double>("lu", {n, n});
  auto const pivots = c.output<i32>("pivots", {n});
  std::copy(given.begin(), given.end(), a.begin());
  for (i64 k = 0; k < n; ++k) {
    i64 p = k;
    for (i64 i = k + 1; i < n; ++i) {
      if (std::abs(a[i * n + k]) > std::abs(a[p * n + k])) p = i;
    }
    pivots[k] = i32(p);
    for (i64 j = 0; j < n; ++j) std::swap(a[k * n + j], a[p * n + j]);
    if (a[k * n + k] == 0) continue;
    for (i64 i = k + 1; i < n; ++i) {
      a[i * n + k] /= a[k * n + k];
      for (i64 j = k + 1; j < n; ++j) a[i * n + j] -= a[i * n + k] * a[k * n + j];
    }
  }
}
void lu_crout(bd::Call& c) {
  auto const given = c.tensor<double const>("a");
  i64 const n = given.shape()[0];
  auto const a = c.output<double>("lu", {n, n});
  auto const pivots = c.output<i32>("pivots", {n});
  std::copy(given.begin(), given.end(), a.begin());
  vector<double> column(n);
  for (i64 j = 0; j < n; ++j) {
    i64 p = j;
    for (i64 i = 0; i < n; ++i) {
      double const dot =
          std::inner_product(&a[i * n], &a[i * n] + std::min(i, j), column.data(), 0.0);
      column[i] = a[i * n + j] -= dot;
      if (i > j && std::abs(column[i]) > std::abs(column[p])) p = i;
    }
    pivots[j] = i32(p);
    if (p != j) std::swap_ranges(&a[j * n], &a[j * n] + n, &a[p * n]);
    double const reciprocal = 1 / a[j * n + j];
    for (i64 i = j + 1; i < n; ++i) a[i * n + j] *= reciprocal;
  }
}
void lu_rule(bd::Outcome const& o) {
  auto const given = o.tensor<double const>("a");
  auto const lu = o.result_tensor<double>("lu");
  auto const pivots = o.result_tensor<i32>("pivots");
  i64 const n = given.shape()[0];
  o.require(lu.shape() == given.shape() && std::ssize(pivots) == n, "wrong shape");
  vector<double> a(given.begin(), given.end());
  double largest = 0;
  for (double e : a) largest = std::max(largest, std::abs(e));
  for (i64 k = 0; k < n; ++k) {
    o.require(pivots[k] >= k && pivots[k] < n, "a pivot is out of range");
    for (i64 j = 0; j < n; ++j) std::swap(a[k * n + j], a[pivots[k] * n + j]);
  }
  for (i64 i = 0; i < n; ++i) {
    for (i64 j = 0; j < n; ++j) {
      double sum = i <= j ? lu[i * n + j] : 0;
      for (i64 k = 0; k < std::min(i, j + 1); ++k) sum += lu[i * n + k] * lu[k * n + j];
      o.require(std::abs(sum - a[i * n + j]) <= 1e-10 * largest, "LU is not PA");
      if (j < i) o.require(std::abs(lu[i * n + j]) <= 1 + 1e-12, "a multiplier is above 1");
    }
  }
}

// ---- top_k ----

void top_make(Inputs& in, bd::Random& r, i64 n) {
  vector<float> scores(n);
  float s = float(r.uniform(-0.5, 0) * n);
  for (float& e : scores) e = s += float(r.uniform(0.01, 1));
  shuffle(scores, r);
  in.tensor("scores", scores);
  in.scalar("k", std::min<i64>(n, 10));
}
void top_ref(bd::Call& c) {
  auto const s = c.tensor<float const>("scores");
  auto order = iota(std::ssize(s));
  std::stable_sort(order.begin(), order.end(), [&](i32 a, i32 b) { return s[a] > s[b]; });
  order.resize(c.get<i64>("k"));
  vector<float> values;
  for (i32 i : order) values.push_back(s[i]);
  emit(c, "values", values);
  emit(c, "indices", order);
}
void top_heap(bd::Call& c) {
  auto const s = c.tensor<float const>("scores");
  auto const k = c.get<i64>("k");
  auto const values = c.output<float>("values", {k});
  auto const heap = c.output<i32>("indices", {k});
  auto const better = [&](i32 a, i32 b) { return s[a] > s[b]; };
  std::iota(heap.begin(), heap.end(), 0);
  std::make_heap(heap.begin(), heap.end(), better);
  for (i32 i = i32(k); i < std::ssize(s); ++i) {
    if (!better(i, heap[0])) continue;
    std::pop_heap(heap.begin(), heap.end(), better);
    heap[k - 1] = i;
    std::push_heap(heap.begin(), heap.end(), better);
  }
  std::sort_heap(heap.begin(), heap.end(), better);
  for (i64 i = 0; i < k; ++i) values[i] = s[heap[i]];
}

// ---- majority ----

void majority_make(Inputs& in, bd::Random& r, i64 n) {
  vector<i32> votes(n, i32(r.integer(0, 20)));
  for (i64 i = n / 2 + 1; i < n; ++i) votes[i] = i32(r.integer(0, 20));
  shuffle(votes, r);
  in.tensor("votes", votes);
}
void majority_ref(bd::Call& c) {
  auto const given = c.tensor<i32 const>("votes");
  vector<i32> votes(given.begin(), given.end());
  std::sort(votes.begin(), votes.end());
  i32 const winner = votes[votes.size() / 2];
  c.set_output("winner", winner);
  c.set_output("count", std::count(votes.begin(), votes.end(), winner));
}
void majority_boyer_moore(bd::Call& c) {
  auto const votes = c.tensor<i32 const>("votes");
  i32 winner = 0, lead = 0;
  for (i32 v : votes) {
    if (lead == 0) winner = v;
    lead += v == winner ? 1 : -1;
  }
  c.set_output("winner", winner);
  c.set_output("count", std::count(votes.begin(), votes.end(), winner));
}

// ---- peak ----

void peak_make(Inputs& in, bd::Random& r, i64 n) {
  bd::Array<float> y({n, 2 * n + 1});
  i64 const columns = 2 * n + 1;
  for (i64 row = 0; row < n; ++row) {
    float* p = &y[row * columns];
    i64 const top = r.integer(0, columns - 1);
    p[top] = float(r.uniform(10, 50));
    for (i64 i = top; i-- > 0;) p[i] = p[i + 1] - float(r.uniform(0.05, 1));
    for (i64 i = top + 1; i < columns; ++i) p[i] = p[i - 1] - float(r.uniform(0.05, 1));
  }
  in.tensor("y", std::move(y));
}
void peak_ref(bd::Call& c) {
  auto const y = c.tensor<float const>("y");
  auto const out = c.output<i32>("peak", {y.shape()[0]});
  i64 const columns = y.shape()[1];
  for (i64 row = 0; row < std::ssize(out); ++row) {
    float const* p = &y[row * columns];
    out[row] = i32(std::max_element(p, p + columns) - p);
  }
}
void peak_bisect(bd::Call& c) {
  auto const y = c.tensor<float const>("y");
  auto const out = c.output<i32>("peak", {y.shape()[0]});
  i64 const columns = y.shape()[1];
  for (i64 row = 0; row < std::ssize(out); ++row) {
    float const* p = &y[row * columns];
    i64 lo = 0, hi = columns - 1;
    while (lo < hi) {
      i64 const mid = (lo + hi) / 2;
      if (p[mid] < p[mid + 1]) lo = mid + 1;
      else hi = mid;
    }
    out[row] = i32(lo);
  }
}

// ---- spd_solve ----

void spd_make(Inputs& in, bd::Random& r, i64 n) {
  auto const g = r.tensor<double>({n, n}, -1, 1);
  bd::Array<double> a({n, n});
  for (i64 i = 0; i < n; ++i) {
    for (i64 j = 0; j < n; ++j) {
      a[i * n + j] = std::inner_product(&g[i * n], &g[i * n] + n, &g[j * n], i == j ? 1.0 : 0.0);
    }
  }
  in.tensor("a", std::move(a));
  in.tensor("b", r.tensor<double>({n}, -1, 1));
}
void spd_ref(bd::Call& c) {
  auto const given = c.tensor<double const>("a"), b = c.tensor<double const>("b");
  i64 const n = std::ssize(b);
  vector<double> a(given.begin(), given.end()), x(b.begin(), b.end());
  for (i64 k = 0; k < n; ++k) {
    i64 p = k;
    for (i64 i = k + 1; i < n; ++i) {
      if (std::abs(a[i * n + k]) > std::abs(a[p * n + k])) p = i;
    }
    for (i64 j = 0; j < n; ++j) std::swap(a[k * n + j], a[p * n + j]);
    std::swap(x[k], x[p]);
    for (i64 i = k + 1; i < n; ++i) {
      double const f = a[i * n + k] / a[k * n + k];
      for (i64 j = k; j < n; ++j) a[i * n + j] -= f * a[k * n + j];
      x[i] -= f * x[k];
    }
  }
  for (i64 i = n; i-- > 0;) {
    for (i64 j = i + 1; j < n; ++j) x[i] -= a[i * n + j] * x[j];
    x[i] /= a[i * n + i];
  }
  emit(c, "x", x);
}
void spd_cholesky(bd::Call& c) {
  auto const a = c.tensor<double const>("a"), b = c.tensor<double const>("b");
  i64 const n = std::ssize(b);
  auto const x = c.output<double>("x", {n});
  vector<double> l(n * n);
  for (i64 i = 0; i < n; ++i) {
    double* row = &l[i * n];
    for (i64 j = 0; j <= i; ++j) {
      double const s = a[i * n + j] - std::inner_product(row, row + j, &l[j * n], 0.0);
      row[j] = i == j ? std::sqrt(s) : s / l[j * n + j];
    }
    x[i] = (b[i] - std::inner_product(row, row + i, x.data(), 0.0)) / row[i];
  }
  for (i64 i = n; i-- > 0;) {
    x[i] /= l[i * n + i];
    for (i64 j = 0; j < i; ++j) x[j] -= l[i * n + j] * x[i];
  }
}

// ---- interpolate ----

void interp_make(Inputs& in, bd::Random& r, i64 n) {
  vector<double> knots(n);
  double t = r.uniform(-10, 10);
  for (double& e : knots) e = t += r.uniform(0.1, 1);
  auto at = r.tensor<double>({3 * n}, knots.front(), knots.back());
  std::sort(at.begin(), at.end());
  in.tensor("knots", knots);
  in.tensor("y", r.tensor<double>({n}, -5, 5));
  in.tensor("at", std::move(at));
}
void interp_ref(bd::Call& c) {
  auto const t = c.tensor<double const>("knots"), y = c.tensor<double const>("y"),
             at = c.tensor<double const>("at");
  auto const out = c.output<double>("value", at.shape());
  for (i64 j = 0; j < std::ssize(at); ++j) {
    i64 i = 0;
    while (i + 2 < std::ssize(t) && t[i + 1] <= at[j]) ++i;
    double const f = (at[j] - t[i]) / (t[i + 1] - t[i]);
    out[j] = (1 - f) * y[i] + f * y[i + 1];
  }
}
void interp_sweep(bd::Call& c) {
  auto const t = c.tensor<double const>("knots"), y = c.tensor<double const>("y"),
             at = c.tensor<double const>("at");
  auto const out = c.output<double>("value", at.shape());
  for (i64 i = 0, j = 0; i + 1 < std::ssize(t); ++i) {
    double const slope = (y[i + 1] - y[i]) / (t[i + 1] - t[i]);
    for (; j < std::ssize(at) && at[j] <= t[i + 1]; ++j) out[j] = y[i] + slope * (at[j] - t[i]);
  }
}

// ---- rotate ----

void rotate_make(Inputs& in, bd::Random& r, i64 n) {
  in.tensor("q", unit_rows(r, n, 4));
  in.tensor("v", r.tensor<float>({n, 3}, -1, 1));
}
void rotate_ref(bd::Call& c) {
  auto const q = c.tensor<float const>("q"), v = c.tensor<float const>("v");
  auto const out = c.output<float>("rotated", v.shape());
  struct Q {
    double w, x, y, z;
    Q operator*(Q const& o) const {
      return {w * o.w - x * o.x - y * o.y - z * o.z, w * o.x + x * o.w + y * o.z - z * o.y,
              w * o.y - x * o.z + y * o.w + z * o.x, w * o.z + x * o.y - y * o.x + z * o.w};
    }
  };
  for (i64 i = 0; i < v.shape()[0]; ++i) {
    Q const a{q[4 * i], q[4 * i + 1], q[4 * i + 2], q[4 * i + 3]};
    Q const e = a * Q{0, v[3 * i], v[3 * i + 1], v[3 * i + 2]} * Q{a.w, -a.x, -a.y, -a.z};
    out[3 * i] = float(e.x), out[3 * i + 1] = float(e.y), out[3 * i + 2] = float(e.z);
  }
}
void rotate_two_crosses(bd::Call& c) {
  auto const q = c.tensor<float const>("q"), v = c.tensor<float const>("v");
  auto const out = c.output<float>("rotated", v.shape());
  for (i64 i = 0; i < v.shape()[0]; ++i) {
    float const w = q[4 * i], x = q[4 * i + 1], y = q[4 * i + 2], z = q[4 * i + 3];
    float const* p = &v[3 * i];
    float const tx = 2 * (y * p[2] - z * p[1]), ty = 2 * (z * p[0] - x * p[2]),
                tz = 2 * (x * p[1] - y * p[0]);
    out[3 * i] = p[0] + w * tx + y * tz - z * ty;
    out[3 * i + 1] = p[1] + w * ty + z * tx - x * tz;
    out[3 * i + 2] = p[2] + w * tz + x * ty - y * tx;
  }
}

}  // namespace

BENCHDOCK_PLUGIN("k9", "0.1.0", plugin) {
  using bd::kind::integer;
  using bd::kind::real;
  using bd::kind::tensor;

  declare(plugin, "searchsorted", "For each query, the index of the first key that is not below it",
          search_make, {0, 1, 7, 64, 131}, 256, search_ref, "h_branchless", search_branchless)
      .argument("keys", tensor, "float32, ascending, no NaN")
      .argument("queries", tensor, "float32, no NaN")
      .output("index", tensor, "int32")
      .validate(ranks({{"keys", 1}, {"queries", 1}}))
      .tolerance(0);

  declare(plugin, "intersect", "The ids that are in both posting lists", intersect_make,
          {0, 1, 9, 70}, 300, intersect_ref, "h_merge", intersect_merge)
      .argument("a", tensor, "int32, strictly increasing")
      .argument("b", tensor, "int32, strictly increasing")
      .output("both", tensor, "int32, increasing")
      .tolerance(0);

  declare(plugin, "permutation_sign", "The sign of a permutation", sign_make, {1, 2, 5, 33, 64},
          256, sign_ref, "h_cycles", sign_cycles)
      .argument("p", tensor, "int32, a permutation of 0..n-1")
      .output("sign", integer, "1 or -1")
      .tolerance(0);

  declare(plugin, "in_convex", "Which points are inside a convex polygon, or on its boundary",
          convex_make, {3, 4, 9, 20}, 40, convex_ref, "h_fan", convex_fan)
      .argument("polygon", tensor,
                "int32 (n, 2), n >= 3, strictly convex, counter-clockwise, within +-1e6")
      .argument("points", tensor, "int32 (m, 2), within +-1e6")
      .output("inside", tensor, "uint8, 0 or 1")
      .validate(ranks({{"polygon", 2}, {"points", 2}}))
      .tolerance(0);

  declare(plugin, "hull", "The convex hull of at least 3 distinct points, no three of them collinear",
          hull_make, {3, 4, 10, 65}, 200, hull_ref, "h_gift_wrap", hull_wrap)
      .argument("points", tensor, "int32 (n, 2), within +-1e6")
      .output("hull", tensor, "indices, counter-clockwise from the lexicographically least point")
      .validate(ranks({{"points", 2}}))
      .tolerance(0);

  declare(plugin, "inverses", "Inverses modulo a prime", inverses_make, {0, 1, 5, 40}, 128,
          inverses_ref, "h_batch", inverses_batch)
      .argument("a", tensor, "uint32, in 1..p-1")
      .argument("p", integer, "a prime below 2^31")
      .output("inverse", tensor, "uint32")
      .tolerance(0);

  declare(plugin, "powmod", "base^exponent modulo an odd number", powmod_make, {1, 3, 17}, 48,
          powmod_ref, "h_montgomery", powmod_montgomery)
      .argument("base", tensor, "uint32, below m")
      .argument("exponent", tensor, "uint32, as many as bases")
      .argument("m", integer, "odd, 3 <= m < 2^31")
      .output("power", tensor, "uint32")
      .tolerance(0);

  declare(plugin, "legendre", "The Legendre symbol (a / p)", legendre_make, {1, 4, 19, 64}, 64,
          legendre_ref, "h_jacobi", legendre_jacobi)
      .argument("a", tensor, "uint32")
      .argument("p", integer, "an odd prime below 2^31")
      .output("symbol", tensor, "int32: -1, 0 or 1")
      .tolerance(0);

  declare(plugin, "crt", "The least non-negative number with each row's residues", crt_make,
          {1, 2, 15}, 64, crt_ref, "h_basis", crt_basis)
      .argument("residues", tensor, "int32 (n, k), each in 0..modulus-1")
      .argument("moduli", tensor, "int32, at most 5, in 2..1000, pairwise coprime")
      .output("x", tensor, "int64")
      .validate(ranks({{"residues", 2}, {"moduli", 1}}))
      .tolerance(0);

  declare(plugin, "resample", "Systematic resampling of a particle filter, at (j + u) / n",
          resample_make, {1, 2, 13, 64}, 256, resample_ref, "h_counts", resample_counts)
      .argument("weights", tensor, "float64, non-negative, summing to 1")
      .argument("u", real, "in [0, 1)")
      .output("ancestor", tensor, "int32")
      .rule(resample_rule);

  declare(plugin, "sample_counts", "Draws words by count: word i owns the next counts[i] tickets",
          tickets_make, {1, 3, 16, 45}, 100, tickets_ref, "h_table", tickets_table)
      .argument("counts", tensor, "int32, non-negative, summing to at most a million")
      .argument("tickets", tensor, "int32, from 0, below the sum of the counts")
      .output("word", tensor, "int32")
      .tolerance(0);

  declare(plugin, "assign", "The assignment step of spherical k-means: a nearest centre for each point",
          assign_make, {1, 7, 33}, 80, assign_ref, "h_dot", assign_dot)
      .argument("points", tensor, "float32 (n, d), rows of unit length, d <= 128")
      .argument("centres", tensor, "float32 (k, d), rows of unit length, k >= 1")
      .output("label", tensor, "int32")
      .validate(ranks({{"points", 2}, {"centres", 2}}))
      .rule(assign_rule);

  declare(plugin, "gap_clusters", "Single-linkage clusters of events that are at most `gap` apart",
          gaps_make, {0, 1, 2, 17, 64}, 300, gaps_ref, "h_scan", gaps_scan)
      .argument("times", tensor, "float64, finite, ascending")
      .argument("gap", real, "positive")
      .output("cluster", tensor, "int32, numbered from 0 in order of first appearance")
      .tolerance(0);

  declare(plugin, "histogram", "Counts in equal bins over [0, 1]; the last bin includes 1",
          histogram_make, {0, 1, 31, 200}, 1500, histogram_ref, "h_scale", histogram_scale)
      .argument("x", tensor, "float32, in [0, 1]")
      .argument("bins", integer, "a power of two, at most 65536")
      .output("counts", tensor, "int32")
      .tolerance(0);

  declare(plugin, "critical_path", "The earliest start of each task", dag_make, {1, 2, 8, 50}, 500,
          dag_ref, "h_one_pass", dag_one_pass)
      .argument("duration", tensor, "int32, positive")
      .argument("edges", tensor, "int32 (m, 2) of tasks (before, after), before < after, sorted by before")
      .output("start", tensor, "int64")
      .validate(ranks({{"duration", 1}, {"edges", 2}}))
      .tolerance(0);

  declare(plugin, "triangles", "The number of triangles of a simple undirected graph",
          triangles_make, {1, 3, 12, 65}, 48, triangles_ref, "h_bitset", triangles_bitset)
      .argument("adjacent", tensor, "uint8 (n, n) of 0 and 1, symmetric, with a zero diagonal")
      .output("count", integer, "triangles")
      .validate(ranks({{"adjacent", 2}}))
      .tolerance(0);

  declare(plugin, "spanning_tree", "The minimum spanning tree of a connected graph", mst_make,
          {1, 2, 6, 40}, 100, mst_ref, "h_boruvka", mst_boruvka)
      .argument("vertices", integer, "how many, at least 1")
      .argument("edges", tensor, "int32 (m, 2) of vertices")
      .argument("weights", tensor, "float32, one for each edge, finite and distinct")
      .output("tree", tensor, "int32 indices of edges, ascending")
      .tolerance(0);

  declare(plugin, "utf8_decode", "The code points of valid UTF-8", utf8_make, {0, 1, 5, 64, 131},
          2000, utf8_ref, "h_by_lead", utf8_by_lead)
      .argument("bytes", tensor, "uint8, well-formed UTF-8")
      .output("codes", tensor, "uint32")
      .tolerance(0);

  declare(plugin, "hex_decode", "The bytes that hexadecimal text stands for", hex_make,
          {0, 1, 16, 37}, 2048, hex_ref, "h_bits", hex_bits)
      .argument("digits", tensor, "uint8, an even number of hex digits of either case")
      .output("bytes", tensor, "uint8")
      .validate([](bd::Arguments const& given) {
        if (!given.any_tensor("digits").holds<u8>()) given.refuse("digits must be uint8");
      })
      .tolerance(0);

  declare(plugin, "rle_decode", "Expands runs", rle_make, {0, 1, 6, 33}, 400, rle_ref,
          "h_scatter_scan", rle_scatter_scan)
      .argument("values", tensor, "int32, one for each run")
      .argument("lengths", tensor, "int32, one for each run, each at least 1")
      .argument("total", integer, "the sum of the lengths")
      .output("decoded", tensor, "int32")
      .tolerance(0);

  declare(plugin, "lu", "LU with partial pivoting of a well-conditioned matrix, as getrf", lu_make,
          {1, 2, 5, 17}, 24, lu_ref, "h_crout", lu_crout)
      .argument("a", tensor, "float64, square, not singular")
      .output("lu", tensor, "L below the diagonal, U on and above it")
      .output("pivots", tensor, "int32: step k swaps rows k and pivots[k]")
      .validate(ranks({{"a", 2}}))
      .rule(lu_rule);

  declare(plugin, "top_k", "The k highest scores and where they are, best first", top_make,
          {1, 9, 10, 11, 100}, 1000, top_ref, "h_heap", top_heap)
      .argument("scores", tensor, "float32, finite and distinct")
      .argument("k", integer, "in 1..n")
      .output("values", tensor, "float32")
      .output("indices", tensor, "int32")
      .validate(ranks({{"scores", 1}}))
      .tolerance(0);

  declare(plugin, "majority", "The value that has more than half of the votes; there must be one",
          majority_make, {1, 2, 7, 64}, 1001, majority_ref, "h_boyer_moore", majority_boyer_moore)
      .argument("votes", tensor, "int32")
      .output("winner", integer, "the value")
      .output("count", integer, "its votes")
      .tolerance(0);

  declare(plugin, "peak", "Where each unimodal row has its maximum", peak_make, {1, 2, 9, 32}, 64,
          peak_ref, "h_bisect", peak_bisect)
      .argument("y", tensor, "float32 matrix; each row strictly rises, then strictly falls")
      .output("peak", tensor, "int32, one column for each row")
      .validate(ranks({{"y", 2}}))
      .tolerance(0);

  declare(plugin, "spd_solve", "Solves a x = b", spd_make, {1, 2, 7, 16}, 24, spd_ref, "h_cholesky",
          spd_cholesky)
      .argument("a", tensor, "float64 (n, n), symmetric positive definite, well conditioned")
      .argument("b", tensor, "float64 (n)")
      .output("x", tensor, "float64")
      .validate(ranks({{"a", 2}, {"b", 1}}))
      .tolerance(1e-8, 1e-10);

  declare(plugin, "interpolate", "Resamples a piecewise linear signal", interp_make, {2, 3, 10, 41},
          128, interp_ref, "h_sweep", interp_sweep)
      .argument("knots", tensor, "float64, at least 2, strictly increasing")
      .argument("y", tensor, "float64, one for each knot, within +-1000")
      .argument("at", tensor, "float64, ascending, from the first knot to the last")
      .output("value", tensor, "float64")
      .tolerance(1e-9, 1e-9);

  declare(plugin, "rotate", "Rotates each vector by its quaternion", rotate_make, {1, 3, 8, 33}, 512,
          rotate_ref, "h_two_crosses", rotate_two_crosses)
      .argument("q", tensor, "float32 (n, 4), unit quaternions as w, x, y, z")
      .argument("v", tensor, "float32 (n, 3), within +-1")
      .output("rotated", tensor, "float32 (n, 3)")
      .validate(ranks({{"q", 2}, {"v", 2}}))
      .tolerance(1e-5, 1e-5);
}
