// Small ops from real work. Each has a plain reference and one kernel that uses its precondition.
#include <algorithm>
#include <benchdock/plugin.hpp>
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>
#include <numeric>
#include <set>
#include <vector>

namespace bd = benchdock;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using u8 = std::uint8_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using std::vector;

namespace {

template <class C>
i64 len(C const& c) { return static_cast<i64>(c.size()); }

template <class T>
bd::Array<T> array(vector<T> const& v) { return bd::Array<T>({len(v)}, v); }

template <class C>
void shuffle(C& c, bd::Random& r) {
  for (i64 i = len(c) - 1; i > 0; --i) std::swap(c[i], c[r.integer(0, i)]);
}

// Arguments that own their tensors, so that one generator serves the trials and the case.
struct Inputs {
  vector<std::pair<std::string, bd::Value>> values;
  vector<std::shared_ptr<void>> owners;
  template <class T>
  Inputs& add(char const* name, bd::Array<T>&& a) {
    auto owner = std::make_shared<bd::Array<T>>(std::move(a));
    owners.push_back(owner);
    values.emplace_back(name, bd::Value(*owner));
    return *this;
  }
  Inputs& number(char const* name, bd::Value value) {
    values.emplace_back(name, std::move(value));
    return *this;
  }
};
using Make = Inputs (*)(bd::Random&, i64);

auto sized(Make make, vector<i64> sizes) {
  return [=](bd::Trial& trial) {
    auto const in = make(trial.random(), sizes[trial.index()]);
    for (auto const& [name, value] : in.values) trial.set(name, value);
  };
}

auto ranks(vector<std::pair<std::string, std::size_t>> wanted) {
  return [=](bd::Arguments const& given) {
    for (auto const& [name, rank] : wanted)
      if (given.any_tensor(name).shape().size() != rank)
        given.refuse(name + " must have rank " + std::to_string(rank));
  };
}

void finish(bd::Plugin& plugin, std::string const& op, void (*reference)(bd::Call&),
            char const* kernel_name, void (*kernel)(bd::Call&), Make make, i64 n) {
  plugin.add_impl(op, "reference", reference);
  plugin.add_impl(op, kernel_name, kernel);
  plugin
      .add_case(op, "Times " + op,
                [=](bd::State& state) {
                  bd::Random random(state.seed());
                  auto const in = make(random, state.get<i64>("n"));
                  bd::OpCall call("k10." + op);
                  for (auto const& [name, value] : in.values) call.set(name, value);
                  state.set_items(state.get<i64>("n"));
                  state.measure(call);
                })
      .param("n", {n})
      .implementations("k10." + op);
}

auto const T = bd::kind::tensor;

// ---------------------------------------------------------------- databases

namespace fk_join {
Inputs make(bd::Random& r, i64 n) {
  vector<i32> keys(n), foreign(2 * n);
  i32 key = r.integer(0, 1000);
  for (auto& k : keys) k = key += r.integer(1, 4);
  shuffle(keys, r);
  for (auto& f : foreign) f = keys[r.integer(0, n - 1)];
  return Inputs().add("keys", array(keys)).add("foreign", array(foreign));
}
void reference(bd::Call& c) {
  auto keys = c.tensor<i32 const>("keys"), foreign = c.tensor<i32 const>("foreign");
  auto rows = c.output<i32>("rows", {len(foreign)});
  for (i64 i = 0; i < len(foreign); ++i)
    rows[i] = std::find(keys.begin(), keys.end(), foreign[i]) - keys.begin();
}
void kernel(bd::Call& c) {
  auto keys = c.tensor<i32 const>("keys"), foreign = c.tensor<i32 const>("foreign");
  auto rows = c.output<i32>("rows", {len(foreign)});
  int const bits = std::bit_width(keys.size()) + 1;
  u32 const mask = (1u << bits) - 1;
  vector<i32> table(mask + 1, -1);
  auto home = [&](i32 k) { return (u32(k) * 2654435761u) >> (32 - bits); };
  for (i32 i = 0; i < len(keys); ++i) {
    u32 s = home(keys[i]);
    while (table[s] >= 0) s = (s + 1) & mask;
    table[s] = i;
  }
  for (i64 i = 0; i < len(foreign); ++i) {
    u32 s = home(foreign[i]);
    while (keys[table[s]] != foreign[i]) s = (s + 1) & mask;  // always there
    rows[i] = table[s];
  }
}
void declare(bd::Plugin& p) {
  p.add_op("fk_join", "The row of the primary key that each foreign key refers to")
      .argument("keys", T, "int32 primary keys, unique")
      .argument("foreign", T, "int32, each of which occurs in keys")
      .output("rows", T, "int32")
      .trials(4, sized(make, {1, 5, 64, 100}))
      .tolerance(0);
  finish(p, "fk_join", reference, "h_hash", kernel, make, 256);
}
}  // namespace fk_join

namespace postings_and {
Inputs make(bd::Random& r, i64 n) {
  auto list = [&](i64 count, i64 gap) {
    vector<u32> ids(count);
    u32 id = 0;
    for (auto& x : ids) x = id += r.integer(1, gap);
    return array(ids);
  };
  return Inputs().add("a", list(n / 4, 16)).add("b", list(n, 4));
}
void reference(bd::Call& c) {
  auto a = c.tensor<u32 const>("a"), b = c.tensor<u32 const>("b");
  vector<u32> both;
  std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
  std::copy(both.begin(), both.end(), c.output<u32>("both", {len(both)}).begin());
}
void kernel(bd::Call& c) {
  auto a = c.tensor<u32 const>("a"), b = c.tensor<u32 const>("b");
  vector<u32> both;
  both.reserve(a.size());
  i64 at = 0, n = len(b);
  for (u32 id : a) {
    i64 step = 1;
    while (at + step < n && b[at + step] < id) at += step, step *= 2;
    at = std::lower_bound(b.begin() + at, b.begin() + std::min(n, at + step), id) - b.begin();
    if (at == n) break;
    if (b[at] == id) both.push_back(id);
  }
  std::copy(both.begin(), both.end(), c.output<u32>("both", {len(both)}).begin());
}
void declare(bd::Plugin& p) {
  p.add_op("postings_and", "Intersects two posting lists of strictly increasing document ids")
      .argument("a", T, "uint32")
      .argument("b", T, "uint32")
      .output("both", T, "the common ids, in order")
      .validate(ranks({{"a", 1}, {"b", 1}}))
      .trials(5, sized(make, {0, 3, 17, 64, 301}))
      .tolerance(0);
  finish(p, "postings_and", reference, "h_gallop", kernel, make, 2048);
}
}  // namespace postings_and

namespace rle_decode {
Inputs make(bd::Random& r, i64 n) {
  vector<i32> runs;
  for (i64 left = n; left > 0; left -= runs.back()) runs.push_back(std::min(left, r.integer(1, 9)));
  return Inputs()
      .add("runs", array(runs))
      .add("values", r.tensor<i32>({len(runs)}, -1000, 1000))
      .number("rows", n);
}
void reference(bd::Call& c) {
  auto runs = c.tensor<i32 const>("runs"), values = c.tensor<i32 const>("values");
  auto out = c.output<i32>("column", {c.get<i64>("rows")});
  i64 at = 0;
  for (i64 i = 0; i < len(runs); ++i)
    for (i32 j = 0; j < runs[i]; ++j) out[at++] = values[i];
}
void kernel(bd::Call& c) {
  auto runs = c.tensor<i32 const>("runs"), values = c.tensor<i32 const>("values");
  auto out = c.output<i32>("column", {c.get<i64>("rows")});
  std::fill(out.begin(), out.end(), 0);
  i32 last = 0;
  for (i64 i = 0, at = 0; i < len(runs); at += runs[i++]) out[at] = values[i] ^ last, last = values[i];
  for (i64 i = 1; i < len(out); ++i) out[i] ^= out[i - 1];
}
void declare(bd::Plugin& p) {
  p.add_op("rle_decode", "Expands a run-length encoded column")
      .argument("runs", T, "int32 lengths, each at least 1, that add up to rows")
      .argument("values", T, "int32, one for each run")
      .argument("rows", bd::kind::integer, "the length of the column")
      .output("column", T, "int32")
      .trials(4, sized(make, {1, 10, 64, 257}))
      .tolerance(0);
  finish(p, "rle_decode", reference, "h_xor_scan", kernel, make, 4096);
}
}  // namespace rle_decode

namespace varint {
Inputs make(bd::Random& r, i64 n) {
  vector<u8> bytes;
  for (i64 i = 0; i < n; ++i) {
    u32 v = r.integer(0, (i64{1} << r.integer(1, 32)) - 1);
    for (; v >= 128; v >>= 7) bytes.push_back(v | 128);
    bytes.push_back(v);
  }
  return Inputs().add("bytes", array(bytes)).number("count", n);
}
void reference(bd::Call& c) {
  auto bytes = c.tensor<u8 const>("bytes");
  auto out = c.output<u32>("values", {c.get<i64>("count")});
  i64 at = 0;
  for (auto& v : out) {
    v = 0;
    for (int shift = 0;; shift += 7) {
      u8 b = bytes[at++];
      v |= u32(b & 127) << shift;
      if (b < 128) break;
    }
  }
}
void kernel(bd::Call& c) {
  auto bytes = c.tensor<u8 const>("bytes");
  auto out = c.output<u32>("values", {c.get<i64>("count")});
  u8 const* p = bytes.begin();
  for (auto& v : out) {
    u64 w = 0;
    if (bytes.end() - p >= 8) std::memcpy(&w, p, 8);
    else std::memcpy(&w, p, bytes.end() - p);
    u64 const stops = ~w & 0x8080808080808080;
    p += std::countr_zero(stops) / 8 + 1;
    w &= stops ^ (stops - 1);
    v = (w & 0x7f) | (w >> 1 & 0x3f80) | (w >> 2 & 0x1fc000) | (w >> 3 & 0xfe00000) | (w >> 4 & 0xf0000000);
  }
}
void declare(bd::Plugin& p) {
  p.add_op("varint", "Decodes packed LEB128 varints")
      .argument("bytes", T, "uint8: exactly count well-formed 32-bit varints")
      .argument("count", bd::kind::integer, "how many there are")
      .output("values", T, "uint32")
      .validate(ranks({{"bytes", 1}}))
      .trials(4, sized(make, {1, 2, 33, 200}))
      .tolerance(0);
  finish(p, "varint", reference, "h_word", kernel, make, 1024);
}
}  // namespace varint

namespace group_sum {
Inputs make(bd::Random& r, i64 n) {
  i64 const groups = n / 16 + 1;
  auto ids = r.tensor<i32>({n}, 0, groups - 1);
  std::sort(ids.begin(), ids.end());
  return Inputs()
      .add("group", std::move(ids))
      .add("cents", r.tensor<i32>({n}, -100000, 100000))
      .number("groups", groups);
}
void reference(bd::Call& c) {
  auto group = c.tensor<i32 const>("group"), cents = c.tensor<i32 const>("cents");
  auto sums = c.output<i64>("sums", {c.get<i64>("groups")});
  std::fill(sums.begin(), sums.end(), 0);
  for (i64 i = 0; i < len(group); ++i) sums[group[i]] += cents[i];
}
void kernel(bd::Call& c) {
  auto group = c.tensor<i32 const>("group"), cents = c.tensor<i32 const>("cents");
  auto sums = c.output<i64>("sums", {c.get<i64>("groups")});
  i64 i = 0;
  for (i64 g = 0; g < len(sums); ++g) {
    i64 sum = 0;
    for (; i < len(group) && group[i] == g; ++i) sum += cents[i];
    sums[g] = sum;
  }
}
void declare(bd::Plugin& p) {
  p.add_op("group_sum", "SUM(cents) GROUP BY group, on rows that are sorted by group")
      .argument("group", T, "int32 in [0, groups), ascending")
      .argument("cents", T, "int32, one for each row")
      .argument("groups", bd::kind::integer, "the number of groups")
      .output("sums", T, "int64; 0 for an empty group")
      .trials(4, sized(make, {0, 1, 40, 333}))
      .tolerance(0);
  finish(p, "group_sum", reference, "h_streaming", kernel, make, 4096);
}
}  // namespace group_sum

// ---------------------------------------------------------------- machine learning

namespace sample_tokens {
Inputs make(bd::Random& r, i64 n) {
  auto cdf = r.tensor<float>({n}, -4, 4);
  float total = 0;
  for (auto& x : cdf) x = total += std::exp(x);
  for (auto& x : cdf) x /= total;
  return Inputs().add("cdf", std::move(cdf)).add("u", r.tensor<float>({128}, 0, 0.9999));
}
void reference(bd::Call& c) {
  auto cdf = c.tensor<float const>("cdf"), u = c.tensor<float const>("u");
  auto tokens = c.output<i32>("tokens", {len(u)});
  for (i64 i = 0; i < len(u); ++i) {
    i32 t = 0;
    while (t + 1 < len(cdf) && cdf[t] <= u[i]) ++t;
    tokens[i] = t;
  }
}
void kernel(bd::Call& c) {
  auto cdf = c.tensor<float const>("cdf"), u = c.tensor<float const>("u");
  auto tokens = c.output<i32>("tokens", {len(u)});
  for (i64 i = 0; i < len(u); ++i)
    tokens[i] = std::upper_bound(cdf.begin(), cdf.end(), u[i]) - cdf.begin();
}
void declare(bd::Plugin& p) {
  p.add_op("sample_tokens", "Inverse-CDF sampling: the first token whose cdf exceeds u")
      .argument("cdf", T, "float32, non-decreasing, ending in 1")
      .argument("u", T, "float32 in [0, 1)")
      .output("tokens", T, "int32")
      .trials(4, sized(make, {1, 2, 31, 100}))
      .tolerance(0);
  finish(p, "sample_tokens", reference, "h_bisect", kernel, make, 512);
}
}  // namespace sample_tokens

namespace quantize {
Inputs make(bd::Random& r, i64 n) {
  auto x = r.tensor<float>({n}, -6, 6);
  float top = 1e-6F;
  for (float v : x) top = std::max(top, std::abs(v));
  return Inputs().add("x", std::move(x)).number("absmax", top);
}
void reference(bd::Call& c) {
  auto x = c.tensor<float const>("x");
  float const step = c.get<float>("absmax") / 127;
  auto q = c.output<std::int8_t>("q", {len(x)});
  for (i64 i = 0; i < len(x); ++i) q[i] = std::clamp(std::nearbyint(x[i] / step), -127.F, 127.F);
}
void kernel(bd::Call& c) {
  auto x = c.tensor<float const>("x");
  float const step = c.get<float>("absmax") / 127;
  auto q = c.output<std::int8_t>("q", {len(x)});
  for (i64 i = 0; i < len(x); ++i) q[i] = std::bit_cast<i32>(x[i] / step + 12582912.F);
}
void declare(bd::Plugin& p) {
  p.add_op("quantize", "Symmetric int8 quantisation, rounding to even, in steps of absmax / 127")
      .argument("x", T, "finite float32 activations")
      .argument("absmax", bd::kind::real, "the largest |x|, floored at 1e-6")
      .output("q", T, "int8")
      .validate(ranks({{"x", 1}}))
      .trials(4, sized(make, {1, 15, 64, 130}))
      .tolerance(0);
  finish(p, "quantize", reference, "h_no_clamp", kernel, make, 4096);
}
}  // namespace quantize

namespace top_experts {
Inputs make(bd::Random& r, i64 n) {
  auto probs = r.tensor<float>({n, 16}, -3, 3);
  for (i64 t = 0; t < n; ++t) {
    float sum = 0;
    for (int e = 0; e < 16; ++e) sum += probs[t * 16 + e] = std::exp(probs[t * 16 + e]);
    for (int e = 0; e < 16; ++e) probs[t * 16 + e] /= sum;
  }
  return Inputs().add("probs", std::move(probs));
}
void reference(bd::Call& c) {
  auto probs = c.tensor<float const>("probs");
  i64 const n = probs.shape()[0], m = probs.shape()[1];
  auto out = c.output<i32>("experts", {n, 2});
  vector<i32> order(m);
  for (i64 t = 0; t < n; ++t) {
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](i32 a, i32 b) { return probs[t * m + a] > probs[t * m + b]; });
    out[2 * t] = order[0], out[2 * t + 1] = order[1];
  }
}
void kernel(bd::Call& c) {
  auto probs = c.tensor<float const>("probs");
  i64 const n = probs.shape()[0], m = probs.shape()[1];
  auto out = c.output<i32>("experts", {n, 2});
  for (i64 t = 0; t < n; ++t) {
    u64 first = 0, second = 0;  // floats that are not negative order as their bits do
    for (i64 e = 0; e < m; ++e) {
      u64 const key = u64(std::bit_cast<u32>(probs[t * m + e]) & 0x7fffffff) << 32 | e;
      second = std::max(second, std::min(first, key));
      first = std::max(first, key);
    }
    out[2 * t] = u32(first), out[2 * t + 1] = u32(second);
  }
}
void rule(bd::Outcome const& o) {
  auto probs = o.tensor<float const>("probs");
  auto out = o.result_tensor<i32>("experts");
  i64 const n = probs.shape()[0], m = probs.shape()[1];
  o.require(len(out) == 2 * n, "two experts for each token");
  for (i64 t = 0; t < n; ++t) {
    i32 const a = out[2 * t], b = out[2 * t + 1];
    o.require(a >= 0 && a < m && b >= 0 && b < m && a != b, "two different experts");
    for (i64 e = 0; e < m; ++e)
      o.require(e == a || (probs[t * m + e] <= probs[t * m + b] && probs[t * m + e] <= probs[t * m + a]),
                "a better expert was passed over");
  }
}
void declare(bd::Plugin& p) {
  p.add_op("top_experts", "The two likeliest experts of each token, best first; ties go either way")
      .argument("probs", T, "float32 [tokens, experts >= 2], the output of a softmax")
      .output("experts", T, "int32 [tokens, 2]")
      .validate(ranks({{"probs", 2}}))
      .trials(3, sized(make, {1, 7, 32}))
      .rule(rule);
  finish(p, "top_experts", reference, "h_packed_keys", kernel, make, 128);
}
}  // namespace top_experts

namespace nms {
Inputs make(bd::Random& r, i64 n) {
  bd::Array<float> boxes({n, 4});
  for (i64 i = 0; i < n; ++i)
    for (int d = 0; d < 2; ++d) {
      boxes[4 * i + d] = r.uniform(0, 100);
      boxes[4 * i + d + 2] = boxes[4 * i + d] + r.uniform(10, 60);
    }
  auto scores = r.tensor<float>({n}, 0.05, 1);
  std::sort(scores.begin(), scores.end(), std::greater<>());
  return Inputs().add("boxes", std::move(boxes)).add("scores", std::move(scores));
}
[[gnu::noinline]] bool overlaps(float const* a, float const* b) {
  float const w = std::max(0.F, std::min(a[2], b[2]) - std::max(a[0], b[0]));
  float const h = std::max(0.F, std::min(a[3], b[3]) - std::max(a[1], b[1]));
  return 3 * w * h > (a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]);
}
void reference(bd::Call& c) {
  auto boxes = c.tensor<float const>("boxes"), scores = c.tensor<float const>("scores");
  auto keep = c.output<u8>("keep", {len(scores)});
  for (i64 i = 0; i < len(scores); ++i) keep[i] = scores[i] >= 0.3F;
  for (i64 i = 0; i < len(scores); ++i)
    for (i64 j = i + 1; keep[i] && j < len(scores); ++j)
      if (overlaps(&boxes[4 * i], &boxes[4 * j])) keep[j] = 0;
}
void kernel(bd::Call& c) {
  auto boxes = c.tensor<float const>("boxes"), scores = c.tensor<float const>("scores");
  auto keep = c.output<u8>("keep", {len(scores)});
  std::fill(keep.begin(), keep.end(), 0);
  vector<i64> kept;
  for (i64 j = 0; j < len(scores) && scores[j] >= 0.3F; ++j)
    if (std::none_of(kept.begin(), kept.end(), [&](i64 i) { return overlaps(&boxes[4 * i], &boxes[4 * j]); }))
      kept.push_back(j), keep[j] = 1;
}
void declare(bd::Plugin& p) {
  p.add_op("nms", "Greedy non-maximum suppression at IoU 0.5, of the boxes that score at least 0.3")
      .argument("boxes", T, "float32 [n, 4]: x1, y1, x2, y2 with x1 < x2 and y1 < y2")
      .argument("scores", T, "float32 [n], in descending order")
      .output("keep", T, "uint8 mask")
      .validate(ranks({{"boxes", 2}, {"scores", 1}}))
      .trials(4, sized(make, {1, 2, 20, 65}))
      .tolerance(0);
  finish(p, "nms", reference, "h_early_exit", kernel, make, 96);
}
}  // namespace nms

// ---------------------------------------------------------------- signals

namespace fir_q15 {
Inputs make(bd::Random& r, i64 n) {
  vector<i16> taps(15);
  for (int i = 0; i < 8; ++i) taps[i] = taps[14 - i] = r.integer(-2000, 2000);
  return Inputs().add("taps", array(taps)).add("x", r.tensor<i16>({n + 14}, -32768, 32767));
}
void reference(bd::Call& c) {
  auto taps = c.tensor<i16 const>("taps"), x = c.tensor<i16 const>("x");
  auto y = c.output<i16>("y", {len(x) - len(taps) + 1});
  for (i64 i = 0; i < len(y); ++i) {
    i64 sum = 1 << 14;
    for (i64 k = 0; k < len(taps); ++k) sum += taps[k] * x[i + k];
    y[i] = std::clamp<i64>(sum >> 15, -32768, 32767);
  }
}
void kernel(bd::Call& c) {
  auto taps = c.tensor<i16 const>("taps"), x = c.tensor<i16 const>("x");
  i64 const m = len(taps);
  auto y = c.output<i16>("y", {len(x) - m + 1});
  for (i64 i = 0; i < len(y); ++i) {
    i32 sum = (1 << 14) + taps[m / 2] * x[i + m / 2];
    for (i64 k = 0; k < m / 2; ++k) sum += taps[k] * (x[i + k] + x[i + m - 1 - k]);
    y[i] = sum >> 15;
  }
}
void declare(bd::Plugin& p) {
  p.add_op("fir_q15", "A linear-phase FIR filter in Q15, without padding")
      .argument("taps", T, "int16, symmetric, of odd length; their magnitudes add up to less than 32768")
      .argument("x", T, "int16 samples, at least as many as taps")
      .output("y", T, "int16")
      .trials(4, sized(make, {1, 9, 64, 99}))
      .tolerance(0);
  finish(p, "fir_q15", reference, "h_folded", kernel, make, 1024);
}
}  // namespace fir_q15

namespace adc_median {
Inputs make(bd::Random& r, i64 n) {
  return Inputs().add("samples", r.tensor<std::uint16_t>({n}, 0, 4095));
}
void reference(bd::Call& c) {
  auto x = c.tensor<std::uint16_t const>("samples");
  vector<std::uint16_t> v(x.begin(), x.end());
  std::sort(v.begin(), v.end());
  c.set_output("median", i64{v[v.size() / 2]});
}
void kernel(bd::Call& c) {
  auto x = c.tensor<std::uint16_t const>("samples");
  i64 coarse[64] = {}, fine[64] = {}, rank = len(x) / 2, hi = 0, lo = 0;
  for (auto v : x) ++coarse[v >> 6];
  while (rank >= coarse[hi]) rank -= coarse[hi++];
  for (auto v : x) fine[v & 63] += v >> 6 == hi;
  while (rank >= fine[lo]) rank -= fine[lo++];
  c.set_output("median", hi * 64 + lo);
}
void declare(bd::Plugin& p) {
  p.add_op("adc_median", "The upper median of a block of 12-bit ADC samples")
      .argument("samples", T, "uint16 below 4096, not empty")
      .output("median", bd::kind::integer, "the median")
      .trials(5, sized(make, {1, 2, 3, 64, 255}))
      .values("samples", 4000, 4095)
      .tolerance(0);
  finish(p, "adc_median", reference, "h_radix_select", kernel, make, 2048);
}
}  // namespace adc_median

namespace unwrap {
Inputs make(bd::Random& r, i64 n) {
  bd::Array<double> phase({n});
  double angle = 0;
  for (auto& x : phase) x = std::remainder(angle += r.uniform(-1, 2.5), 2 * M_PI);
  return Inputs().add("phase", std::move(phase));
}
void reference(bd::Call& c) {
  auto x = c.tensor<double const>("phase");
  auto turns = c.output<i32>("turns", {len(x)});
  i32 t = 0;
  for (i64 i = 0; i < len(x); ++i) {
    double d = i ? x[i] - x[i - 1] : 0;
    if (std::abs(d) > M_PI) t -= std::lround(d / (2 * M_PI));
    turns[i] = t;
  }
}
void kernel(bd::Call& c) {
  auto x = c.tensor<double const>("phase");
  auto turns = c.output<i32>("turns", {len(x)});
  i32 t = 0;
  for (i64 i = 0; i < len(x); ++i) {
    double d = i ? x[i] - x[i - 1] : 0;
    turns[i] = t += (d < -M_PI) - (d > M_PI);
  }
}
void declare(bd::Plugin& p) {
  p.add_op("unwrap", "The whole turns to add to each phase so that no step exceeds pi")
      .argument("phase", T, "float64 in [-pi, pi]")
      .output("turns", T, "int32")
      .trials(3, sized(make, {1, 10, 129}))
      .tolerance(0);
  finish(p, "unwrap", reference, "h_compare", kernel, make, 4096);
}
}  // namespace unwrap

// ---------------------------------------------------------------- graphics

namespace blend_over {
Inputs make(bd::Random& r, i64 n) {
  auto image = [&] {
    auto a = r.tensor<u8>({n, 4}, 0, 255);
    for (i64 i = 0; i < n; ++i)
      for (int k = 0; k < 3; ++k) a[4 * i + k] = a[4 * i + k] * a[4 * i + 3] / 255;
    return a;
  };
  return Inputs().add("src", image()).add("dst", image());
}
void reference(bd::Call& c) {
  auto src = c.tensor<u8 const>("src"), dst = c.tensor<u8 const>("dst");
  auto out = c.output<u8>("out", src.shape());
  for (i64 i = 0; i < len(src); ++i)
    out[i] = std::min(255, src[i] + (dst[i] * (255 - src[i | 3]) + 127) / 255);
}
void kernel(bd::Call& c) {
  auto src = c.tensor<u8 const>("src"), dst = c.tensor<u8 const>("dst");
  auto out = c.output<u8>("out", src.shape());
  for (i64 i = 0; i < len(src); i += 4) {
    u32 s, d;
    std::memcpy(&s, &src[i], 4), std::memcpy(&d, &dst[i], 4);
    u32 const inv = 255 - (s >> 24), m = 0x00ff00ff;
    u32 const rb = (d & m) * inv + 0x800080, ga = (d >> 8 & m) * inv + 0x800080;
    s += ((rb + (rb >> 8 & m)) >> 8 & m) | ((ga + (ga >> 8 & m)) & ~m);
    std::memcpy(&out[i], &s, 4);
  }
}
void declare(bd::Plugin& p) {
  p.add_op("blend_over", "Porter-Duff source-over of premultiplied RGBA pixels")
      .argument("src", T, "uint8 [n, 4]; no colour exceeds its alpha")
      .argument("dst", T, "the same")
      .output("out", T, "uint8 [n, 4]")
      .validate(ranks({{"src", 2}, {"dst", 2}}))
      .trials(4, sized(make, {1, 7, 16, 67}))
      .tolerance(0);
  finish(p, "blend_over", reference, "h_swar", kernel, make, 2048);
}
}  // namespace blend_over

namespace in_convex {
Inputs make(bd::Random& r, i64 n) {
  bd::Array<i32> poly({n, 2});
  double const radius = r.uniform(5000, 9000), turn = r.uniform(0, 6.28);
  for (i64 i = 0; i < n; ++i) {
    double const a = turn + 2 * M_PI * (i + r.uniform(0, 0.4)) / n;
    poly[2 * i] = std::lround(radius * std::cos(a)), poly[2 * i + 1] = std::lround(radius * std::sin(a));
  }
  return Inputs().add("polygon", std::move(poly)).add("points", r.tensor<i32>({256, 2}, -10000, 10000));
}
i64 cross(i32 const* o, i32 const* a, i32 const* b) {
  return (i64{a[0]} - o[0]) * (i64{b[1]} - o[1]) - (i64{a[1]} - o[1]) * (i64{b[0]} - o[0]);
}
void reference(bd::Call& c) {
  auto v = c.tensor<i32 const>("polygon"), pts = c.tensor<i32 const>("points");
  i64 const n = v.shape()[0];
  auto in = c.output<u8>("inside", {pts.shape()[0]});
  for (i64 i = 0; i < len(in); ++i) {
    in[i] = 1;
    for (i64 e = 0; e < n; ++e)
      if (cross(&v[2 * e], &v[2 * ((e + 1) % n)], &pts[2 * i]) < 0) in[i] = 0;
  }
}
void kernel(bd::Call& c) {
  auto v = c.tensor<i32 const>("polygon"), pts = c.tensor<i32 const>("points");
  i64 const n = v.shape()[0];
  auto in = c.output<u8>("inside", {pts.shape()[0]});
  for (i64 i = 0; i < len(in); ++i) {
    i32 const* q = &pts[2 * i];
    in[i] = 0;
    if (cross(&v[0], &v[2], q) < 0 || cross(&v[0], &v[2 * n - 2], q) > 0) continue;
    i64 lo = 1, hi = n - 1;
    while (hi - lo > 1) {
      i64 const mid = (lo + hi) / 2;
      (cross(&v[0], &v[2 * mid], q) >= 0 ? lo : hi) = mid;
    }
    in[i] = cross(&v[2 * lo], &v[2 * hi], q) >= 0;
  }
}
void declare(bd::Plugin& p) {
  p.add_op("in_convex", "Which points lie in or on a convex polygon; coordinates are within 2^20")
      .argument("polygon", T, "int32 [n >= 3, 2], strictly convex, counter-clockwise")
      .argument("points", T, "int32 [m, 2]")
      .output("inside", T, "uint8 [m]")
      .trials(4, sized(make, {3, 4, 7, 16}))
      .tolerance(0);
  finish(p, "in_convex", reference, "h_fan_search", kernel, make, 24);
}
}  // namespace in_convex

namespace rotate {
Inputs make(bd::Random& r, i64 n) {
  bd::Array<float> q({n, 4});
  for (i64 i = 0; i < n; ++i) {
    double const half = r.uniform(0, M_PI), z = r.uniform(-1, 1), a = r.uniform(0, 2 * M_PI);
    double const s = std::sin(half), ring = std::sqrt(1 - z * z);
    q[4 * i] = std::cos(half), q[4 * i + 1] = s * ring * std::cos(a);
    q[4 * i + 2] = s * ring * std::sin(a), q[4 * i + 3] = s * z;
  }
  return Inputs().add("q", std::move(q)).add("v", r.tensor<float>({n, 3}, -1, 1));
}
void reference(bd::Call& c) {
  auto q = c.tensor<float const>("q"), v = c.tensor<float const>("v");
  auto out = c.output<float>("out", v.shape());
  for (i64 i = 0; i < v.shape()[0]; ++i) {
    double const w = q[4 * i], u[3] = {q[4 * i + 1], q[4 * i + 2], q[4 * i + 3]};
    float const* p = &v[3 * i];
    double const uu = u[0] * u[0] + u[1] * u[1] + u[2] * u[2], up = u[0] * p[0] + u[1] * p[1] + u[2] * p[2];
    for (int k = 0; k < 3; ++k)
      out[3 * i + k] = (w * w - uu) * p[k] + 2 * up * u[k] +
                       2 * w * (u[(k + 1) % 3] * p[(k + 2) % 3] - u[(k + 2) % 3] * p[(k + 1) % 3]);
  }
}
void kernel(bd::Call& c) {
  auto q = c.tensor<float const>("q"), v = c.tensor<float const>("v");
  auto out = c.output<float>("out", v.shape());
  for (i64 i = 0; i < v.shape()[0]; ++i) {
    float const w = q[4 * i], x = q[4 * i + 1], y = q[4 * i + 2], z = q[4 * i + 3], *p = &v[3 * i];
    float const tx = 2 * (y * p[2] - z * p[1]), ty = 2 * (z * p[0] - x * p[2]), tz = 2 * (x * p[1] - y * p[0]);
    out[3 * i] = p[0] + w * tx + y * tz - z * ty;
    out[3 * i + 1] = p[1] + w * ty + z * tx - x * tz;
    out[3 * i + 2] = p[2] + w * tz + x * ty - y * tx;
  }
}
void declare(bd::Plugin& p) {
  p.add_op("rotate", "Rotates each vector by its unit quaternion")
      .argument("q", T, "float32 [n, 4]: w, x, y, z, of length 1")
      .argument("v", T, "float32 [n, 3], with components in [-1, 1]")
      .output("out", T, "float32 [n, 3]")
      .validate(ranks({{"q", 2}, {"v", 2}}))
      .trials(3, sized(make, {1, 8, 37}))
      .tolerance(1e-4, 1e-5);
  finish(p, "rotate", reference, "h_two_crosses", kernel, make, 1024);
}
}  // namespace rotate

// ---------------------------------------------------------------- simulation

namespace cell_ids {
Inputs make(bd::Random& r, i64 n) {
  return Inputs().add("xyz", r.tensor<float>({n, 3}, 0, 19.99)).number("cell", 2.5).number("side", 8);
}
void reference(bd::Call& c) {
  auto xyz = c.tensor<float const>("xyz");
  double const cell = c.get<double>("cell");
  i32 const side = c.get<i32>("side");
  auto ids = c.output<i32>("ids", {xyz.shape()[0]});
  for (i64 i = 0; i < len(ids); ++i) {
    ids[i] = 0;
    for (int d = 0; d < 3; ++d)
      ids[i] = ids[i] * side + (i32(std::floor(xyz[3 * i + d] / cell)) % side + side) % side;
  }
}
void kernel(bd::Call& c) {
  auto xyz = c.tensor<float const>("xyz");
  double const cell = c.get<double>("cell");
  i32 const side = c.get<i32>("side");
  int const bits = std::countr_zero(u32(side));
  auto ids = c.output<i32>("ids", {xyz.shape()[0]});
  auto at = [&](i64 k) { return i32(xyz[k] / cell) & (side - 1); };
  for (i64 i = 0; i < len(ids); ++i) ids[i] = (at(3 * i) << bits | at(3 * i + 1)) << bits | at(3 * i + 2);
}
void declare(bd::Plugin& p) {
  p.add_op("cell_ids", "The cell of each particle in a periodic cubic grid")
      .argument("xyz", T, "float32 [n, 3], already wrapped into [0, side * cell)")
      .argument("cell", bd::kind::real, "the width of a cell")
      .argument("side", bd::kind::integer, "cells along an edge: a power of two, up to 1024")
      .output("ids", T, "int32")
      .trials(3, sized(make, {1, 13, 100}))
      .tolerance(0);
  finish(p, "cell_ids", reference, "h_truncate", kernel, make, 1024);
}
}  // namespace cell_ids

namespace resample {
Inputs make(bd::Random& r, i64 n) {
  auto w = r.tensor<double>({n}, 0.001, 1);
  double const sum = std::accumulate(w.begin(), w.end(), 0.0);
  for (auto& x : w) x /= sum;
  return Inputs().add("weights", std::move(w)).number("offset", r.uniform());
}
void reference(bd::Call& c) {
  auto w = c.tensor<double const>("weights");
  double const offset = c.get<double>("offset");
  i64 const n = len(w);
  auto out = c.output<i32>("ancestors", {n});
  for (i64 i = 0; i < n; ++i) {
    i32 j = 0;
    for (double sum = w[0]; j < n - 1 && sum <= (i + offset) / n;) sum += w[++j];
    out[i] = j;
  }
}
void kernel(bd::Call& c) {
  auto w = c.tensor<double const>("weights");
  double const offset = c.get<double>("offset");
  i64 const n = len(w);
  auto out = c.output<i32>("ancestors", {n});
  vector<double> sums(n);
  std::partial_sum(w.begin(), w.end(), sums.begin());
  for (i64 i = 0; i < n; ++i)
    out[i] = std::upper_bound(sums.begin(), sums.end() - 1, (i + offset) / n) - sums.begin();
}
void declare(bd::Plugin& p) {
  p.add_op("resample", "Systematic resampling for a particle filter")
      .argument("weights", T, "float64, not negative, adding up to 1")
      .argument("offset", bd::kind::real, "in [0, 1)")
      .output("ancestors", T, "int32")
      .trials(4, sized(make, {1, 2, 16, 77}))
      .tolerance(0);
  finish(p, "resample", reference, "h_prefix_search", kernel, make, 256);
}
}  // namespace resample

namespace subtree_sizes {
Inputs make(bd::Random& r, i64 n) {
  vector<i32> parent(n, -1);
  for (i64 i = 1; i < n; ++i) parent[i] = r.integer(std::max<i64>(0, i - 40), i - 1);
  return Inputs().add("parent", array(parent));
}
void reference(bd::Call& c) {
  auto parent = c.tensor<i32 const>("parent");
  auto sizes = c.output<i32>("sizes", {len(parent)});
  std::fill(sizes.begin(), sizes.end(), 0);
  for (i32 i = 0; i < len(parent); ++i)
    for (i32 j = i; j >= 0; j = parent[j]) ++sizes[j];
}
void kernel(bd::Call& c) {
  auto parent = c.tensor<i32 const>("parent");
  auto sizes = c.output<i32>("sizes", {len(parent)});
  std::fill(sizes.begin(), sizes.end(), 1);
  for (i64 i = len(parent) - 1; i > 0; --i) sizes[parent[i]] += sizes[i];
}
void declare(bd::Plugin& p) {
  p.add_op("subtree_sizes", "The number of links that each joint of an articulated body carries")
      .argument("parent", T, "int32; -1 for the root at 0, and otherwise 0 <= parent[i] < i")
      .output("sizes", T, "int32, counting the link itself")
      .trials(4, sized(make, {1, 2, 9, 120}))
      .tolerance(0);
  finish(p, "subtree_sizes", reference, "h_one_sweep", kernel, make, 1024);
}
}  // namespace subtree_sizes

// ---------------------------------------------------------------- finance

namespace asof_join {
Inputs make(bd::Random& r, i64 n) {
  i64 const open = 1700000000000000;
  vector<i64> quotes(n), trades(n / 2 + 1);
  i64 now = open;
  for (auto& t : quotes) t = now += r.integer(0, 500);
  for (auto& t : trades) t = r.integer(open - 100, now + 100);
  std::sort(trades.begin(), trades.end());
  return Inputs().add("quotes", array(quotes)).add("trades", array(trades));
}
void reference(bd::Call& c) {
  auto quotes = c.tensor<i64 const>("quotes"), trades = c.tensor<i64 const>("trades");
  auto out = c.output<i32>("quote", {len(trades)});
  for (i64 i = 0; i < len(trades); ++i)
    out[i] = std::upper_bound(quotes.begin(), quotes.end(), trades[i]) - quotes.begin() - 1;
}
void kernel(bd::Call& c) {
  auto quotes = c.tensor<i64 const>("quotes"), trades = c.tensor<i64 const>("trades");
  auto out = c.output<i32>("quote", {len(trades)});
  for (i64 i = 0, j = 0; i < len(trades); ++i) {
    while (j < len(quotes) && quotes[j] <= trades[i]) ++j;
    out[i] = j - 1;
  }
}
void declare(bd::Plugin& p) {
  p.add_op("asof_join", "The last quote at or before each trade; both feeds are in time order")
      .argument("quotes", T, "int64 microseconds")
      .argument("trades", T, "int64 microseconds")
      .output("quote", T, "int32 index, or -1")
      .trials(4, sized(make, {0, 1, 12, 150}))
      .tolerance(0);
  finish(p, "asof_join", reference, "h_merge", kernel, make, 2048);
}
}  // namespace asof_join

namespace true_range {
Inputs make(bd::Random& r, i64 n) {
  vector<i32> high(n), low(n), close(n);
  i32 price = 500000;
  for (i64 i = 0; i < n; ++i) {
    close[i] = price += r.integer(-50, 50);
    high[i] = price + r.integer(0, 30), low[i] = price - r.integer(0, 30);
  }
  return Inputs().add("high", array(high)).add("low", array(low)).add("close", array(close));
}
void reference(bd::Call& c) {
  auto h = c.tensor<i32 const>("high"), l = c.tensor<i32 const>("low"), cl = c.tensor<i32 const>("close");
  auto out = c.output<i32>("range", {len(h)});
  for (i64 i = 0; i < len(h); ++i)
    out[i] = i == 0 ? h[i] - l[i] : std::max({h[i] - l[i], std::abs(h[i] - cl[i - 1]), std::abs(l[i] - cl[i - 1])});
}
void kernel(bd::Call& c) {
  auto h = c.tensor<i32 const>("high"), l = c.tensor<i32 const>("low"), cl = c.tensor<i32 const>("close");
  auto out = c.output<i32>("range", {len(h)});
  if (!out.empty()) out[0] = h[0] - l[0];
  for (i64 i = 1; i < len(h); ++i) out[i] = std::max(h[i], cl[i - 1]) - std::min(l[i], cl[i - 1]);
}
void declare(bd::Plugin& p) {
  p.add_op("true_range", "Wilder's true range of price bars, where 0 < low <= close <= high")
      .argument("high", T, "int32 ticks")
      .argument("low", T, "int32 ticks")
      .argument("close", T, "int32 ticks")
      .output("range", T, "int32 ticks")
      .trials(3, sized(make, {1, 9, 70}))
      .tolerance(0);
  finish(p, "true_range", reference, "h_min_max", kernel, make, 4096);
}
}  // namespace true_range

namespace curve {
Inputs make(bd::Random& r, i64 n) {
  vector<double> tenors(n);
  double t = 0;
  for (auto& x : tenors) x = t += r.uniform(0.1, 2);
  return Inputs()
      .add("tenors", array(tenors))
      .add("rates", r.tensor<double>({n}, -0.01, 0.08))
      .add("times", r.tensor<double>({400}, tenors.front(), tenors.back()));
}
void reference(bd::Call& c) {
  auto x = c.tensor<double const>("tenors"), y = c.tensor<double const>("rates"), t = c.tensor<double const>("times");
  auto out = c.output<double>("out", {len(t)});
  for (i64 i = 0; i < len(t); ++i) {
    i64 k = 0;
    while (k + 2 < len(x) && x[k + 1] <= t[i]) ++k;
    double const f = std::clamp((t[i] - x[k]) / (x[k + 1] - x[k]), 0.0, 1.0);
    out[i] = (1 - f) * y[k] + f * y[k + 1];
  }
}
void kernel(bd::Call& c) {
  auto x = c.tensor<double const>("tenors"), y = c.tensor<double const>("rates"), t = c.tensor<double const>("times");
  auto out = c.output<double>("out", {len(t)});
  vector<double> slope(len(x) - 1);
  for (i64 k = 0; k < len(slope); ++k) slope[k] = (y[k + 1] - y[k]) / (x[k + 1] - x[k]);
  for (i64 i = 0; i < len(t); ++i) {
    i64 const k = std::upper_bound(x.begin() + 1, x.end() - 1, t[i]) - x.begin() - 1;
    out[i] = y[k] + slope[k] * (t[i] - x[k]);
  }
}
void declare(bd::Plugin& p) {
  p.add_op("curve", "Linear interpolation on a zero curve")
      .argument("tenors", T, "float64 years, strictly increasing, at least two")
      .argument("rates", T, "float64 between -1 and 1, one for each tenor")
      .argument("times", T, "float64, between the first and the last tenor")
      .output("out", T, "float64")
      .trials(3, sized(make, {2, 5, 19}))
      .tolerance(1e-9, 1e-12);
  finish(p, "curve", reference, "h_slopes", kernel, make, 32);
}
}  // namespace curve

// ---------------------------------------------------------------- sparse algebra and arithmetic

namespace triangles {
Inputs make(bd::Random& r, i64 n) {
  vector<std::set<i32>> rows(n);
  for (i64 e = 0; e < 5 * n; ++e) {
    i32 const a = r.integer(0, n - 1), b = r.integer(0, n - 1);
    if (a != b) rows[a].insert(b), rows[b].insert(a);
  }
  vector<i32> indptr{0}, indices;
  for (auto const& row : rows) {
    indices.insert(indices.end(), row.begin(), row.end());
    indptr.push_back(len(indices));
  }
  return Inputs().add("indptr", array(indptr)).add("indices", array(indices));
}
void reference(bd::Call& c) {
  auto ptr = c.tensor<i32 const>("indptr"), idx = c.tensor<i32 const>("indices");
  i64 walks = 0;
  for (i32 u = 0; u + 1 < len(ptr); ++u)
    for (i32 a = ptr[u]; a < ptr[u + 1]; ++a)
      for (i32 b = ptr[idx[a]]; b < ptr[idx[a] + 1]; ++b)
        walks += std::count(idx.begin() + ptr[idx[b]], idx.begin() + ptr[idx[b] + 1], u);
  c.set_output("count", walks / 6);
}
void kernel(bd::Call& c) {
  auto ptr = c.tensor<i32 const>("indptr"), idx = c.tensor<i32 const>("indices");
  i64 count = 0;
  for (i32 u = 0; u + 1 < len(ptr); ++u)
    for (i32 a = ptr[u]; a < ptr[u + 1] && idx[a] < u; ++a)
      for (i32 i = ptr[u], j = ptr[idx[a]]; i < a && j < ptr[idx[a] + 1];) {
        i32 const x = idx[i], y = idx[j];
        count += x == y, i += x <= y, j += y <= x;
      }
  c.set_output("count", count);
}
void declare(bd::Plugin& p) {
  p.add_op("triangles", "Counts the triangles of a simple undirected graph in symmetric CSR form")
      .argument("indptr", T, "int32 row offsets")
      .argument("indices", T, "int32, sorted within each row, without duplicates or self-loops")
      .output("count", bd::kind::integer, "the number of triangles")
      .trials(4, sized(make, {3, 6, 17, 50}))
      .tolerance(0);
  finish(p, "triangles", reference, "h_ordered_merge", kernel, make, 96);
}
}  // namespace triangles

namespace lower_solve {
Inputs make(bd::Random& r, i64 n) {
  vector<i32> indptr{0}, indices;
  vector<double> data;
  for (i32 i = 0; i < n; ++i) {
    for (i32 j = std::max(0, i - 12); j < i; ++j)
      if (r.uniform() < 0.4) indices.push_back(j), data.push_back(r.uniform(-1, 1));
    indices.push_back(i), data.push_back(r.uniform(13, 20));
    indptr.push_back(len(indices));
  }
  return Inputs()
      .add("indptr", array(indptr))
      .add("indices", array(indices))
      .add("data", array(data))
      .add("b", r.tensor<double>({n}, -1, 1));
}
void reference(bd::Call& c) {
  auto ptr = c.tensor<i32 const>("indptr"), idx = c.tensor<i32 const>("indices");
  auto data = c.tensor<double const>("data"), b = c.tensor<double const>("b");
  auto x = c.output<double>("x", {len(b)});
  for (i32 i = 0; i < len(b); ++i) {
    double sum = b[i], diagonal = 1;
    for (i32 k = ptr[i]; k < ptr[i + 1]; ++k) {
      if (idx[k] == i) diagonal = data[k];
      else if (idx[k] < i) sum -= data[k] * x[idx[k]];
    }
    x[i] = sum / diagonal;
  }
}
void kernel(bd::Call& c) {
  auto ptr = c.tensor<i32 const>("indptr"), idx = c.tensor<i32 const>("indices");
  auto data = c.tensor<double const>("data"), b = c.tensor<double const>("b");
  auto x = c.output<double>("x", {len(b)});
  for (i32 i = 0; i < len(b); ++i) {
    i32 const last = ptr[i + 1] - 1;
    double sum = b[i], inverse = 1 / data[last];
    for (i32 k = ptr[i]; k < last; ++k) sum -= data[k] * x[idx[k]];
    x[i] = sum * inverse;
  }
}
void declare(bd::Plugin& p) {
  p.add_op("lower_solve", "Solves L x = b for a diagonally dominant lower-triangular CSR matrix")
      .argument("indptr", T, "int32 row offsets")
      .argument("indices", T, "int32, sorted, so that each row ends with its diagonal")
      .argument("data", T, "float64")
      .argument("b", T, "float64, scaled so that x is at most of order 1")
      .output("x", T, "float64")
      .trials(4, sized(make, {1, 3, 20, 65}))
      .tolerance(1e-9, 1e-12);
  finish(p, "lower_solve", reference, "h_diagonal_last", kernel, make, 512);
}
}  // namespace lower_solve

namespace butterfly {
Inputs make(bd::Random& r, i64 n) {
  i64 const primes[] = {3329, 12289, 8380417, 998244353};
  i64 const q = primes[r.integer(0, 3)];
  return Inputs()
      .add("a", r.tensor<u32>({n}, 0, q - 1))
      .add("b", r.tensor<u32>({n}, 0, q - 1))
      .number("w", r.integer(1, q - 1))
      .number("q", q);
}
void reference(bd::Call& c) {
  auto a = c.tensor<u32 const>("a"), b = c.tensor<u32 const>("b");
  u64 const w = c.get<u32>("w"), q = c.get<u32>("q");
  auto sum = c.output<u32>("sum", {len(a)}), difference = c.output<u32>("difference", {len(a)});
  for (i64 i = 0; i < len(a); ++i) {
    u64 const t = w * b[i] % q;
    sum[i] = (a[i] + t) % q, difference[i] = (a[i] + q - t) % q;
  }
}
void kernel(bd::Call& c) {
  auto a = c.tensor<u32 const>("a"), b = c.tensor<u32 const>("b");
  u32 const w = c.get<u32>("w"), q = c.get<u32>("q"), shoup = (u64{w} << 32) / q;
  auto sum = c.output<u32>("sum", {len(a)}), difference = c.output<u32>("difference", {len(a)});
  auto reduce = [q](u32 x) { return std::min(x, x - q); };
  for (i64 i = 0; i < len(a); ++i) {
    u32 const t = reduce(w * b[i] - u32(u64{shoup} * b[i] >> 32) * q);
    sum[i] = reduce(a[i] + t), difference[i] = reduce(a[i] + q - t);
  }
}
void declare(bd::Plugin& p) {
  p.add_op("butterfly", "One block of NTT butterflies: a + w b and a - w b, modulo q")
      .argument("a", T, "uint32 below q")
      .argument("b", T, "uint32 below q, as long as a")
      .argument("w", bd::kind::integer, "the twiddle, below q")
      .argument("q", bd::kind::integer, "a prime below 2^30")
      .output("sum", T, "uint32")
      .output("difference", T, "uint32")
      .trials(4, sized(make, {1, 4, 32, 128}))
      .tolerance(0);
  finish(p, "butterfly", reference, "h_shoup", kernel, make, 2048);
}
}  // namespace butterfly

// ---------------------------------------------------------------- strings

namespace utf16_length {
Inputs make(bd::Random& r, i64 n) {
  char const* const letters[] = {"a", "e", "T", " ", "7", "\n", "é", "ж", "€", "語", "😀"};
  vector<u8> text;
  for (i64 i = 0; i < n; ++i)
    for (char const* s = letters[r.integer(0, 10)]; *s; ++s) text.push_back(*s);
  return Inputs().add("text", array(text));
}
void trial(bd::Trial& t) {
  std::string const fixed[] = {"", "plain ASCII only", "naïve café, 日本語 😀"};
  if (t.index() < 3) t.set("text", array(vector<u8>(fixed[t.index()].begin(), fixed[t.index()].end())));
  else sized(make, {0, 0, 0, 100})(t);
}
void reference(bd::Call& c) {
  auto text = c.tensor<u8 const>("text");
  i64 units = 0;
  for (i64 i = 0; i < len(text);) {
    int const size = text[i] < 0x80 ? 1 : text[i] < 0xE0 ? 2 : text[i] < 0xF0 ? 3 : 4;
    units += size == 4 ? 2 : 1, i += size;
  }
  c.set_output("units", units);
}
void kernel(bd::Call& c) {
  i64 units = 0;
  for (u8 b : c.tensor<u8 const>("text")) units += ((b & 0xC0) != 0x80) + (b >= 0xF0);
  c.set_output("units", units);
}
void declare(bd::Plugin& p) {
  p.add_op("utf16_length", "How many UTF-16 code units a string needs")
      .argument("text", T, "uint8, valid UTF-8")
      .output("units", bd::kind::integer, "the count")
      .trials(4, trial)
      .tolerance(0);
  finish(p, "utf16_length", reference, "h_count_leads", kernel, make, 4096);
}
}  // namespace utf16_length

namespace parse_dates {
int month_days(int y, int m) {
  if (m == 2) return 28 + (y % 4 == 0 && (y % 100 != 0 || y % 400 == 0));
  return m == 4 || m == 6 || m == 9 || m == 11 ? 30 : 31;
}
Inputs make(bd::Random& r, i64 n) {
  bd::Array<u8> text({n, 10});
  for (i64 i = 0; i < n; ++i) {
    int const y = r.integer(1970, 2099), m = r.integer(1, 12), d = r.integer(1, month_days(y, m));
    char s[40];
    std::snprintf(s, sizeof s, "%04d-%02d-%02d", y, m, d);
    std::memcpy(&text[10 * i], s, 10);
  }
  return Inputs().add("text", std::move(text));
}
void reference(bd::Call& c) {
  auto text = c.tensor<u8 const>("text");
  auto days = c.output<i32>("days", {text.shape()[0]});
  for (i64 i = 0; i < len(days); ++i) {
    auto field = [&](int at, int size) {
      return std::atoi(std::string(text.begin() + 10 * i + at, text.begin() + 10 * i + at + size).c_str());
    };
    int const y = field(0, 4), m = field(5, 2);
    days[i] = field(8, 2) - 1;
    for (int k = 1970; k < y; ++k) days[i] += 337 + month_days(k, 2);
    for (int k = 1; k < m; ++k) days[i] += month_days(y, k);
  }
}
void kernel(bd::Call& c) {
  static constexpr int before[] = {0, 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
  auto text = c.tensor<u8 const>("text");
  auto days = c.output<i32>("days", {text.shape()[0]});
  for (i64 i = 0; i < len(days); ++i) {
    auto two = [s = &text[10 * i]](int at) { return (s[at] & 15) * 10 + (s[at + 1] & 15); };
    int const y = two(0) * 100 + two(2), m = two(5);
    days[i] = (y - 1970) * 365 + (y - 1969 + (m > 2)) / 4 + before[m] + two(8) - 1;
  }
}
void declare(bd::Plugin& p) {
  p.add_op("parse_dates", "Days since the epoch of valid ISO dates from 1970 to 2099")
      .argument("text", T, "uint8 [n, 10]: YYYY-MM-DD")
      .output("days", T, "int32")
      .validate(ranks({{"text", 2}}))
      .trials(3, sized(make, {1, 10, 100}))
      .tolerance(0);
  finish(p, "parse_dates", reference, "h_table", kernel, make, 256);
}
}  // namespace parse_dates

}  // namespace

BENCHDOCK_PLUGIN("k10", "0.1.0", plugin) {
  for (auto declare : {fk_join::declare, postings_and::declare, rle_decode::declare, varint::declare,
                       group_sum::declare, sample_tokens::declare, quantize::declare,
                       top_experts::declare, nms::declare, fir_q15::declare, adc_median::declare,
                       unwrap::declare, blend_over::declare, in_convex::declare, rotate::declare,
                       cell_ids::declare, resample::declare, subtree_sizes::declare,
                       asof_join::declare, true_range::declare, curve::declare, triangles::declare,
                       lower_solve::declare, butterfly::declare, utf16_length::declare,
                       parse_dates::declare})
    declare(plugin);
}
