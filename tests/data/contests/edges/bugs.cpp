// Eight ops with integer outputs, and candidates for them. h_* are right; w_* each have one bug.
// The kernels are plain functions: define KERNELS_ONLY to use them without benchdock.
#include <emmintrin.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <string_view>
#include <vector>

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

template <class T>
static T load(void const* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

// ---------------------------------------------------------------- references

namespace peaks {
using Fn = i64(std::int16_t const* x, i64 n, int height, i32* out);  // out has room for n
static i64 reference(std::int16_t const* x, i64 n, int height, i32* out) {
  i64 count = 0;
  for (i64 i = 1; i < n; ++i) {
    if (x[i] <= x[i - 1] || x[i] < height) continue;
    i64 j = i + 1;
    while (j < n && x[j] == x[i]) ++j;
    if (j < n && x[j] < x[i]) out[count++] = i32(i);
  }
  return count;
}
}  // namespace peaks

namespace bucketize {
using Fn = void(float const* x, i64 n, float const* edges, i64 m, i32* out);
static void reference(float const* x, i64 n, float const* edges, i64 m, i32* out) {
  for (i64 i = 0; i < n; ++i) {
    out[i] = 0;
    for (i64 j = 0; j < m; ++j) out[i] += edges[j] <= x[i];
  }
}
}  // namespace bucketize

namespace intersect {
using Fn = i64(u32 const* a, i64 n, u32 const* b, i64 m);
static i64 reference(u32 const* a, i64 n, u32 const* b, i64 m) {
  i64 count = 0;
  for (i64 i = 0, j = 0; i < n && j < m;) {
    if (a[i] < b[j]) ++i;
    else if (b[j] < a[i]) ++j;
    else ++count, ++i, ++j;
  }
  return count;
}
}  // namespace intersect

namespace first_fit {
using Fn = i64(u8 const* map, i64 bytes, i64 length);
static i64 reference(u8 const* map, i64 bytes, i64 length) {
  i64 run = 0;
  for (i64 i = 0; i < 8 * bytes; ++i) {
    run = (map[i / 8] >> (i % 8) & 1) ? 0 : run + 1;
    if (run == length) return i + 1 - length;
  }
  return -1;
}
}  // namespace first_fit

namespace varints {
using Fn = i64(u8 const* in, i64 n, u32* out);  // out has room for n
static i64 reference(u8 const* in, i64 n, u32* out) {
  i64 count = 0;
  u32 value = 0;
  int shift = 0;
  for (i64 i = 0; i < n; ++i) {
    if (shift < 32) value |= u32(in[i] & 127) << shift;
    shift += 7;
    if (in[i] < 128) out[count++] = value, value = 0, shift = 0;
  }
  return count;
}
}  // namespace varints

namespace edit_distance {
using Fn = i64(u8 const* a, i64 n, u8 const* b, i64 m);
static i64 reference(u8 const* a, i64 n, u8 const* b, i64 m) {
  std::vector<i64> above(m + 1), row(m + 1);
  std::iota(above.begin(), above.end(), 0);
  for (i64 i = 1; i <= n; ++i) {
    row[0] = i;
    for (i64 j = 1; j <= m; ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
    }
    above.swap(row);
  }
  return above[m];
}
}  // namespace edit_distance

namespace checksum {
using Fn = i64(u8 const* p, i64 n);
static i64 reference(u8 const* p, i64 n) {
  u64 sum = 0;
  for (i64 i = 0; i < n; ++i) sum += i % 2 == 0 ? p[i] << 8 : p[i];
  while (sum >> 16) sum = (sum & 0xFFFF) + (sum >> 16);
  return i64(~sum & 0xFFFF);
}
}  // namespace checksum

namespace palette {
using Fn = void(u8 const* pixels, i64 n, u8 const* colours, i64 k, u8* out);
static int distance(u8 const* p, u8 const* c) {
  int const r = p[0] - c[0], g = p[1] - c[1], b = p[2] - c[2];
  return r * r + g * g + b * b;
}
static void reference(u8 const* pixels, i64 n, u8 const* colours, i64 k, u8* out) {
  for (i64 i = 0; i < n; ++i) {
    int best = INT_MAX;
    for (i64 j = 0; j < k; ++j) {
      int const d = distance(pixels + 3 * i, colours + 3 * j);
      if (d < best) best = d, out[i] = u8(j);
    }
  }
}
}  // namespace palette

// ---------------------------------------------------------------- candidates

static __m128i load128(void const* from) { return _mm_loadu_si128(static_cast<__m128i const*>(from)); }

namespace peaks {
using S = std::int16_t;
static bool falls_after(S const* x, i64 n, i64 i) {
  i64 j = i + 1;
  while (j < n && x[j] == x[i]) ++j;
  return j < n && x[j] < x[i];
}

static i64 h_branchless_rise(S const* x, i64 n, int height, i32* out) {
  i64 count = 0;
  i32 rise = -1;
  for (i64 i = 1; i < n; ++i) {
    bool const up = x[i] > x[i - 1], down = x[i] < x[i - 1];
    out[count] = rise;
    count += down & (rise >= 0) & (x[i - 1] >= height);
    rise = up ? i32(i) : down ? -1 : rise;
  }
  return count;
}

static i64 h_sse_filter(S const* x, i64 n, int height, i32* out) {
  i64 count = 0, i = 1;
  auto const least = _mm_set1_epi16(S(height));
  for (; i + 9 <= n; i += 8) {
    auto const here = load128(x + i);
    auto const no = _mm_or_si128(_mm_cmpgt_epi16(load128(x + i + 1), here), _mm_cmpgt_epi16(least, here));
    auto const maybe = _mm_andnot_si128(no, _mm_cmpgt_epi16(here, load128(x + i - 1)));
    for (u32 bits = _mm_movemask_epi8(maybe) & 0x5555; bits; bits &= bits - 1) {
      i64 const at = i + std::countr_zero(bits) / 2;
      if (falls_after(x, n, at)) out[count++] = i32(at);
    }
  }
  for (; i + 1 < n; ++i) {
    if (x[i] > x[i - 1] && x[i] >= height && falls_after(x, n, i)) out[count++] = i32(i);
  }
  return count;
}

static i64 h_climb_and_descend(S const* x, i64 n, int height, i32* out) {
  i64 count = 0;
  for (i64 i = 1; i < n;) {
    while (i < n && x[i] <= x[i - 1]) ++i;
    i64 top = i;
    for (; i < n && x[i] >= x[i - 1]; ++i) top = x[i] > x[i - 1] ? i : top;
    if (i < n && x[top] >= height) out[count++] = i32(top);
  }
  return count;
}

// x = {0, 5, 5, 9, 0}, height = 0: reports the shoulder at 1.
static i64 w_shoulder(S const* x, i64 n, int height, i32* out) {
  i64 count = 0;
  for (i64 i = 1; i + 1 < n; ++i) {
    out[count] = i32(i);
    count += (x[i] > x[i - 1]) & (x[i] >= x[i + 1]) & (x[i] >= height);
  }
  return count;
}

// x = {0, 5, 5}, height = 0: a flat run that reaches the end is taken for a peak.
static i64 w_flat_end(S const* x, i64 n, int height, i32* out) {
  i64 count = 0;
  for (i64 i = 1; i + 1 < n; ++i) {
    if (x[i] <= x[i - 1] || x[i] < height) continue;
    i64 j = i + 1;
    while (j + 1 < n && x[j] == x[i]) ++j;
    if (x[j] <= x[i]) out[count++] = i32(i);
    i = j - 1;
  }
  return count;
}

// x = {0, 5, 0}, height = 5: misses a peak of exactly the height.
static i64 w_above_height(S const* x, i64 n, int height, i32* out) {
  i64 count = 0;
  for (i64 i = 1; i + 1 < n; ++i) {
    if (x[i] > height && x[i] > x[i - 1] && falls_after(x, n, i)) out[count++] = i32(i);
  }
  return count;
}

// x = {-20000, 20000, 0}, height = 0: the slope wraps in 16 bits.
static i64 w_narrow_slope(S const* x, i64 n, int height, i32* out) {
  i64 count = 0, rise = -1;
  for (i64 i = 1; i < n; ++i) {
    S const slope = S(x[i] - x[i - 1]);
    if (slope > 0) rise = i;
    if (slope < 0) {
      if (rise >= 0 && x[rise] >= height) out[count++] = i32(rise);
      rise = -1;
    }
  }
  return count;
}
}  // namespace peaks

namespace bucketize {
static void h_branchless_search(float const* x, i64 n, float const* edges, i64 m, i32* out) {
  for (i64 i = 0; i < n; ++i) {
    float const* base = edges;
    for (i64 size = m; size > 1; size -= size / 2) base += base[size / 2] <= x[i] ? size / 2 : 0;
    out[i] = i32(base - edges) + (*base <= x[i]);
  }
}

static void h_sse_count(float const* x, i64 n, float const* edges, i64 m, i32* out) {
  i64 i = 0;
  for (; i + 4 <= n; i += 4) {
    auto const values = _mm_loadu_ps(x + i);
    auto count = _mm_setzero_si128();
    for (i64 j = 0; j < m; ++j) {
      count = _mm_sub_epi32(count, _mm_castps_si128(_mm_cmple_ps(_mm_set1_ps(edges[j]), values)));
    }
    std::memcpy(out + i, &count, 16);
  }
  for (; i < n; ++i) out[i] = i32(std::upper_bound(edges, edges + m, x[i]) - edges);
}

static void h_guess_and_walk(float const* x, i64 n, float const* edges, i64 m, i32* out) {
  double const low = edges[0], high = edges[m - 1];
  double const scale = high > low ? double(m - 1) / (high - low) : 0;
  for (i64 i = 0; i < n; ++i) {
    if (x[i] < low) { out[i] = 0; continue; }
    if (x[i] >= high) { out[i] = i32(m); continue; }
    i64 j = std::min(m - 1, i64((x[i] - low) * scale));
    while (edges[j] > x[i]) --j;
    while (edges[j] <= x[i]) ++j;
    out[i] = i32(j);
  }
}

// x = {1}, edges = {1, 1, 1}: stops at the first equal edge that it meets, and gives 2.
static void w_stop_on_equal(float const* x, i64 n, float const* edges, i64 m, i32* out) {
  for (i64 i = 0; i < n; ++i) {
    i64 low = 0, high = m;
    while (low < high) {
      i64 const middle = (low + high) / 2;
      if (edges[middle] == x[i]) { low = middle + 1; break; }
      if (edges[middle] < x[i]) low = middle + 1;
      else high = middle;
    }
    out[i] = i32(low);
  }
}

// x = {-0.0}, edges = {0.0}: the integer keys put -0 below 0.
static void w_integer_keys(float const* x, i64 n, float const* edges, i64 m, i32* out) {
  auto const key = [](float value) {
    auto const bits = std::bit_cast<i32>(value);
    return bits ^ (bits >> 31 & INT_MAX);
  };
  std::vector<i32> keys(m);
  std::transform(edges, edges + m, keys.begin(), key);
  for (i64 i = 0; i < n; ++i) {
    out[i] = i32(std::upper_bound(keys.begin(), keys.end(), key(x[i])) - keys.begin());
  }
}

// x = {2}, edges = {1, 2}: the vector loop counts an equal edge, and the scalar tail does not.
static void w_tail_lower_bound(float const* x, i64 n, float const* edges, i64 m, i32* out) {
  i64 const whole = n & ~i64{3};
  h_sse_count(x, whole, edges, m, out);
  for (i64 i = whole; i < n; ++i) out[i] = i32(std::lower_bound(edges, edges + m, x[i]) - edges);
}
}  // namespace bucketize

namespace intersect {
static i64 h_branchless_merge(u32 const* a, i64 n, u32 const* b, i64 m) {
  i64 count = 0;
  for (i64 i = 0, j = 0; i < n && j < m;) {
    u32 const p = a[i], q = b[j];
    count += p == q, i += p <= q, j += q <= p;
  }
  return count;
}

static int shared_in_blocks(u32 const* a, u32 const* b) {
  auto const p = load128(a), q = load128(b);
  auto const equal = _mm_or_si128(
      _mm_or_si128(_mm_cmpeq_epi32(p, q), _mm_cmpeq_epi32(p, _mm_shuffle_epi32(q, 0x39))),
      _mm_or_si128(_mm_cmpeq_epi32(p, _mm_shuffle_epi32(q, 0x4E)),
                   _mm_cmpeq_epi32(p, _mm_shuffle_epi32(q, 0x93))));
  return std::popcount(u32(_mm_movemask_ps(_mm_castsi128_ps(equal))));
}

static i64 h_sse_blocks(u32 const* a, i64 n, u32 const* b, i64 m) {
  i64 count = 0, i = 0, j = 0;
  while (i + 4 <= n && j + 4 <= m) {
    count += shared_in_blocks(a + i, b + j);
    u32 const p = a[i + 3], q = b[j + 3];
    i += p <= q ? 4 : 0, j += q <= p ? 4 : 0;
  }
  return count + h_branchless_merge(a + i, n - i, b + j, m - j);
}

static i64 h_gallop(u32 const* a, i64 n, u32 const* b, i64 m) {
  if (n > m) std::swap(a, b), std::swap(n, m);
  i64 count = 0;
  for (i64 i = 0, j = 0; i < n && j < m; ++i) {
    i64 step = 1;
    while (j + step < m && b[j + step] < a[i]) j += step, step *= 2;
    j = std::lower_bound(b + j, b + std::min(m, j + step), a[i]) - b;
    if (j < m && b[j] == a[i]) ++count, ++j;
  }
  return count;
}

static i64 h_dense_bitset(u32 const* a, i64 n, u32 const* b, i64 m) {
  if (n == 0 || m == 0) return 0;
  u32 const low = a[0], span = a[n - 1] - low;
  if (span / 64 > n + m) return h_branchless_merge(a, n, b, m);
  std::vector<u64> bits(span / 64 + 1);
  for (i64 i = 0; i < n; ++i) bits[(a[i] - low) / 64] |= u64{1} << (a[i] - low) % 64;
  i64 count = 0;
  for (i64 j = 0; j < m; ++j) {
    u32 const at = b[j] - low;
    if (at <= span) count += bits[at / 64] >> at % 64 & 1;
  }
  return count;
}

// a = {1, 5}, b = {5, 9}: lists that just touch are taken for disjoint.
static i64 w_disjoint_shortcut(u32 const* a, i64 n, u32 const* b, i64 m) {
  if (n == 0 || m == 0 || a[n - 1] <= b[0] || b[m - 1] <= a[0]) return 0;
  return h_sse_blocks(a, n, b, m);
}

// a = {1, 3000000000}, b = {3000000000}: the signed difference overflows.
static i64 w_signed_difference(u32 const* a, i64 n, u32 const* b, i64 m) {
  i64 count = 0;
  for (i64 i = 0, j = 0; i < n && j < m;) {
    auto const difference = i32(a[i] - b[j]);
    count += difference == 0, i += difference <= 0, j += difference >= 0;
  }
  return count;
}

// a = {9}, b = {0, 1, ..., 9}: the search for skewed sizes never looks at the last id.
static i64 w_skewed_search(u32 const* a, i64 n, u32 const* b, i64 m) {
  if (n > m) std::swap(a, b), std::swap(n, m);
  if (m < 8 * n) return h_branchless_merge(a, n, b, m);
  i64 count = 0, low = 0;
  for (i64 i = 0; i < n; ++i) {
    for (i64 high = m - 1; low < high;) {
      i64 const middle = (low + high) / 2;
      if (b[middle] == a[i]) { ++count, low = middle + 1; break; }
      if (b[middle] < a[i]) low = middle + 1;
      else high = middle;
    }
  }
  return count;
}
}  // namespace intersect

namespace first_fit {
// Blocks past the end read as used.
static u64 word_at(u8 const* map, i64 bytes, i64 word) {
  if (8 * word + 8 <= bytes) return load<u64>(map + 8 * word);
  u64 bits = ~u64{0};
  std::memcpy(&bits, map + 8 * word, bytes - 8 * word);
  return bits;
}
static i64 next_bit(u8 const* map, i64 bytes, i64 from, bool used) {
  for (; from < 8 * bytes; from = (from | 63) + 1) {
    u64 const word = word_at(map, bytes, from / 64);
    if (u64 const bits = (used ? word : ~word) >> from % 64) return from + std::countr_zero(bits);
  }
  return 8 * bytes;
}
static u64 starts_of_runs(u64 free, i64 length) {
  for (i64 have = 1; have < length && free;) {
    i64 const step = std::min(have, length - have);
    free &= free >> step, have += step;
  }
  return free;
}

static i64 h_hop_runs(u8 const* map, i64 bytes, i64 length) {
  for (i64 end = 0; end < 8 * bytes;) {
    i64 const start = next_bit(map, bytes, end, false);
    end = next_bit(map, bytes, start, true);
    if (end - start >= length) return start;
  }
  return -1;
}

static i64 h_shift_and(u8 const* map, i64 bytes, i64 length) {
  i64 run = 0;
  for (i64 w = 0; 8 * w < bytes; ++w) {
    u64 const word = word_at(map, bytes, w);
    if (run + std::countr_zero(word) >= length) return 64 * w - run;
    if (length < 64) {
      if (u64 const starts = starts_of_runs(~word, length)) return 64 * w + std::countr_zero(starts);
    }
    run = word == 0 ? run + 64 : std::countl_zero(word);
  }
  return -1;
}

static i64 h_skip_from_the_back(u8 const* map, i64 bytes, i64 length) {
  for (i64 start = 0, known = 0; length <= 8 * bytes - start;) {
    i64 i = start + length - 1;
    while (i >= known && !(map[i >> 3] >> (i & 7) & 1)) --i;
    if (i < known) return start;
    known = start + length, start = i + 1;
  }
  return -1;
}

// bitmap = {0x0F}, length = 4: a run that fits exactly at the very end is missed.
static i64 w_exact_fit_at_end(u8 const* map, i64 bytes, i64 length) {
  for (i64 end = 0;;) {
    i64 const start = next_bit(map, bytes, end, false);
    if (length >= 8 * bytes - start) return -1;
    end = next_bit(map, bytes, start, true);
    if (end - start >= length) return start;
  }
}

// bitmap = 24 zero bytes, length = 130: a wholly free word replaces the carried run.
static i64 w_carry_one_word(u8 const* map, i64 bytes, i64 length) {
  i64 run = 0;
  for (i64 w = 0; 8 * w < bytes; ++w) {
    u64 const word = word_at(map, bytes, w);
    if (run + std::countr_zero(word) >= length) return 64 * w - run;
    if (length < 64) {
      if (u64 const starts = starts_of_runs(~word, length)) return 64 * w + std::countr_zero(starts);
    }
    run = std::countl_zero(word);
  }
  return -1;
}

// bitmap = {0x0F, 8 bytes of 0xFF, 0xF0} after 7 bytes of 0xFF, length = 8: skipping a full word
// does not end the run.
static i64 w_skip_full_words(u8 const* map, i64 bytes, i64 length) {
  i64 run = 0;
  for (i64 w = 0; 8 * w < bytes; ++w) {
    u64 const word = word_at(map, bytes, w);
    if (word == ~u64{0}) continue;
    for (int bit = 0; bit < 64; ++bit) {
      run = (word >> bit & 1) ? 0 : run + 1;
      if (run == length) return 64 * w + bit + 1 - length;
    }
  }
  return -1;
}
}  // namespace first_fit

namespace varints {
static constexpr u64 high_bits = 0x8080808080808080;
static u32 read_one(u8 const*& p) {
  u32 byte = *p++, value = byte & 127;
  if (byte < 128) return value;
  byte = *p++, value |= (byte & 127) << 7;
  if (byte < 128) return value;
  byte = *p++, value |= (byte & 127) << 14;
  if (byte < 128) return value;
  byte = *p++, value |= (byte & 127) << 21;
  if (byte < 128) return value;
  return value | u32(*p++) << 28;
}
static u32 squeeze(u64 w) {
  return u32((w & 0x7F) | (w >> 1 & 0x3F80) | (w >> 2 & 0x1FC000) | (w >> 3 & 0xFE00000) |
             (w >> 4 & 0xF0000000));
}

static i64 h_unrolled(u8 const* in, i64 n, u32* out) {
  i64 count = 0;
  for (u8 const* p = in; p < in + n;) out[count++] = read_one(p);
  return count;
}

static i64 h_swar(u8 const* in, i64 n, u32* out) {
  i64 count = 0, i = 0;
  while (i + 8 <= n) {
    u64 const word = load<u64>(in + i), stops = ~word & high_bits;
    out[count++] = squeeze(word & (stops ^ (stops - 1)));
    i += std::countr_zero(stops) / 8 + 1;
  }
  return count + h_unrolled(in + i, n - i, out + count);
}

static i64 h_movemask(u8 const* in, i64 n, u32* out) {
  i64 count = 0, i = 0;
  while (i + 24 <= n) {
    u32 stops = ~_mm_movemask_epi8(load128(in + i)) & 0xFFFF;
    if (stops == 0xFFFF) {
      std::copy_n(in + i, 16, out + count);
      count += 16, i += 16;
      continue;
    }
    int from = 0;
    for (; stops; stops &= stops - 1) {
      int const to = std::countr_zero(stops) + 1;
      out[count++] = squeeze(load<u64>(in + i + from) & (~u64{0} >> (64 - 8 * (to - from))));
      from = to;
    }
    i += from;
  }
  return count + h_unrolled(in + i, n - i, out + count);
}

// bytes = {0x81, then 8 times 0x01}: the fast path is taken in the middle of a number.
static i64 w_fast_path_mid_number(u8 const* in, i64 n, u32* out) {
  i64 count = 0;
  u32 value = 0;
  int shift = 0;
  for (i64 i = 0; i < n;) {
    if (i + 8 <= n && (load<u64>(in + i) & high_bits) == 0) {
      std::copy_n(in + i, 8, out + count);
      count += 8, i += 8;
      continue;
    }
    value |= u32(in[i] & 127) << (shift & 31);
    shift += 7;
    if (in[i++] < 128) out[count++] = value, value = 0, shift = 0;
  }
  return count;
}

// bytes = {0x80, 0x01}: the tail takes 0x80 for a last byte.
static i64 w_tail_boundary_byte(u8 const* in, i64 n, u32* out) {
  i64 count = 0;
  u8 const *p = in, *const end = in + n;
  while (end - p >= 5) out[count++] = read_one(p);
  while (p < end) {
    u32 value = 0, byte;
    int shift = 0;
    do byte = *p++, value |= (byte & 127) << shift, shift += 7;
    while (byte > 0x80 && p < end);
    out[count++] = value;
  }
  return count;
}

// bytes = {0x80, 0x80, 0x80, 0x80, 0x01}: in the padded tail, a fifth byte is masked off.
static i64 w_tail_fifth_byte(u8 const* in, i64 n, u32* out) {
  i64 count = 0, i = 0;
  while (i + 8 <= n) {
    u64 const word = load<u64>(in + i), stops = ~word & high_bits;
    out[count++] = squeeze(word & (stops ^ (stops - 1)));
    i += std::countr_zero(stops) / 8 + 1;
  }
  u64 rest = 0;
  if (i < n) std::memcpy(&rest, in + i, n - i);
  while (i < n) {
    u64 const stops = ~rest & high_bits;
    u32 const mask = u32(stops ^ (stops - 1));
    out[count++] = squeeze(rest & mask);
    int const size = std::countr_zero(stops) / 8 + 1;
    rest = rest >> (8 * size - 1) >> 1, i += size;
  }
  return count;
}
}  // namespace varints

namespace edit_distance {
template <class Cell>
static i64 one_row(u8 const* a, i64 n, u8 const* b, i64 m) {
  std::vector<Cell> row(m + 1);
  std::iota(row.begin(), row.end(), Cell{0});
  for (i64 i = 0; i < n; ++i) {
    Cell diagonal = row[0], left = row[0] = Cell(i + 1);
    for (i64 j = 0; j < m; ++j) {
      Cell const up = row[j + 1];
      row[j + 1] = left = Cell(std::min(std::min(up, left) + 1, diagonal + (a[i] != b[j])));
      diagonal = up;
    }
  }
  return row[m];
}

static i64 h_trim_ends(u8 const* a, i64 n, u8 const* b, i64 m) {
  while (n > 0 && m > 0 && *a == *b) ++a, ++b, --n, --m;
  while (n > 0 && m > 0 && a[n - 1] == b[m - 1]) --n, --m;
  return one_row<i32>(a, n, b, m);
}

static i64 h_myers_blocks(u8 const* a, i64 n, u8 const* b, i64 m) {
  std::vector<signed char> steps(m, 1);
  for (i64 from = 0; from < n; from += 64) {
    int const size = int(std::min<i64>(64, n - from));
    u64 equal[256] = {}, pv = ~u64{0}, mv = 0;
    for (int i = 0; i < size; ++i) equal[a[from + i]] |= u64{1} << i;
    for (i64 j = 0; j < m; ++j) {
      u64 const minus = steps[j] < 0, plus = steps[j] > 0;
      u64 const xv = equal[b[j]] | mv, eq = equal[b[j]] | minus;
      u64 const xh = (((eq & pv) + pv) ^ pv) | eq;
      u64 ph = mv | ~(xh | pv), mh = pv & xh;
      steps[j] = static_cast<signed char>(int(ph >> (size - 1) & 1) - int(mh >> (size - 1) & 1));
      ph = ph << 1 | plus, mh = mh << 1 | minus;
      pv = mh | ~(xv | ph), mv = ph & xv;
    }
  }
  return std::accumulate(steps.begin(), steps.end(), n);
}

static i64 h_antidiagonals(u8 const* a, i64 n, u8 const* b, i64 m) {
  std::vector<i32> cells(3 * (n + 1));
  i32 *older = cells.data(), *old = older + n + 1, *now = old + n + 1;
  for (i64 d = 1; d <= n + m; ++d) {
    if (d <= m) now[0] = i32(d);
    if (d <= n) now[d] = i32(d);
    for (i64 i = std::max<i64>(1, d - m), last = std::min(n, d - 1); i <= last; ++i) {
      now[i] = std::min(std::min(old[i], old[i - 1]) + 1, older[i - 1] + (a[i - 1] != b[d - i - 1]));
    }
    std::swap(older, old), std::swap(old, now);
  }
  return old[n];
}

// a = "aa", b = "aaa": the common prefix and suffix overlap, and it gives 0.
static i64 w_trim_overlap(u8 const* a, i64 n, u8 const* b, i64 m) {
  i64 const shorter = std::min(n, m);
  i64 prefix = 0, suffix = 0;
  while (prefix < shorter && a[prefix] == b[prefix]) ++prefix;
  while (suffix < shorter && a[n - 1 - suffix] == b[m - 1 - suffix]) ++suffix;
  return h_myers_blocks(a + prefix, std::max<i64>(0, n - prefix - suffix), b + prefix,
                        std::max<i64>(0, m - prefix - suffix));
}

// a = 256 times 'a', b = 256 times 'b': byte cells hold only 255.
static i64 w_byte_cells(u8 const* a, i64 n, u8 const* b, i64 m) {
  return std::max(n, m) <= 256 ? one_row<u8>(a, n, b, m) : one_row<i32>(a, n, b, m);
}

// a = "abc", b = "": the result is that of the last cell computed, and there is none.
static i64 w_last_cell(u8 const* a, i64 n, u8 const* b, i64 m) {
  if (n == 0) return m;
  std::vector<i32> row(m);
  std::iota(row.begin(), row.end(), 1);
  i32 result = 0;
  for (i32 i = 0; i < n; ++i) {
    i32 diagonal = i, left = i + 1;
    for (i64 j = 0; j < m; ++j) {
      result = std::min(std::min(row[j], left) + 1, diagonal + (a[i] != b[j]));
      diagonal = row[j], row[j] = left = result;
    }
  }
  return result;
}
}  // namespace edit_distance

namespace checksum {
// Finishes a sum of little-endian words.
static i64 finish(u64 sum) {
  while (sum >> 16) sum = (sum & 0xFFFF) + (sum >> 16);
  return __builtin_bswap16(u16(~sum));
}
static u64 sum_of_words(u8 const* p, i64 n) {
  u64 sum = 0;
  for (; n >= 4; p += 4, n -= 4) sum += load<u32>(p);
  if (n & 2) sum += load<u16>(p), p += 2;
  if (n & 1) sum += *p;
  return sum;
}

static i64 h_words_32(u8 const* p, i64 n) { return finish(sum_of_words(p, n)); }

static i64 h_add_with_carry(u8 const* p, i64 n) {
  u64 sum = 0, last = 0;
  auto const add = [&](u64 word) { sum += word, sum += sum < word; };
  for (; n >= 8; p += 8, n -= 8) add(load<u64>(p));
  if (n > 0) std::memcpy(&last, p, n);
  add(last);
  return finish(sum);
}

static i64 h_sse_lanes(u8 const* p, i64 n) {
  auto sums = _mm_setzero_si128();  // 65535 bytes cannot overflow a lane
  for (; n >= 16; p += 16, n -= 16) {
    auto const words = load128(p);
    sums = _mm_add_epi32(sums, _mm_add_epi32(_mm_srli_epi32(words, 16),
                                             _mm_and_si128(words, _mm_set1_epi32(0xFFFF))));
  }
  u32 lanes[4];
  std::memcpy(lanes, &sums, 16);
  return finish(std::accumulate(lanes, lanes + 4, sum_of_words(p, n)));
}

// packet = {FF, FF, FF, FF, 00, 01}: one fold is not enough.
static i64 w_single_fold(u8 const* p, i64 n) {
  u32 sum = 0;
  for (; n >= 2; p += 2, n -= 2) sum += p[0] << 8 | p[1];
  if (n) sum += *p << 8;
  return u16(~((sum & 0xFFFF) + (sum >> 16)));
}

// packet = {FF, FF}: the remainder is 0 where the one's complement sum is FFFF.
static i64 w_modulo(u8 const* p, i64 n) {
  return __builtin_bswap16(u16(~(sum_of_words(p, n) % 65535)));
}

// packet = 8 times FF, then 01: the carry out of the tail is dropped.
static i64 w_tail_carry(u8 const* p, i64 n) {
  u64 sum = 0, last = 0;
  for (; n >= 8; p += 8, n -= 8) {
    u64 const word = load<u64>(p);
    sum += word, sum += sum < word;
  }
  if (n > 0) std::memcpy(&last, p, n);
  return finish(sum + last);
}
}  // namespace checksum

namespace palette {
static u8 nearest(u8 const* pixel, u8 const* colours, i64 k) {
  int best = INT_MAX;
  for (int j = 0; j < k; ++j) best = std::min(best, distance(pixel, colours + 3 * j) << 8 | j);
  return u8(best);
}

static void h_packed_keys(u8 const* pixels, i64 n, u8 const* colours, i64 k, u8* out) {
  for (i64 i = 0; i < n; ++i) {
    bool const same = i > 0 && std::memcmp(pixels + 3 * i, pixels + 3 * i - 3, 3) == 0;
    out[i] = same ? out[i - 1] : nearest(pixels + 3 * i, colours, k);
  }
}

// All the sums are whole numbers below 2^24, so floats are exact.
static void h_float_dot(u8 const* pixels, i64 n, u8 const* colours, i64 k, u8* out) {
  for (i64 from = 0; from < n; from += 16) {
    int const size = int(std::min<i64>(16, n - from));
    float r[16] = {}, g[16] = {}, b[16] = {}, best[16];
    int index[16] = {};
    std::fill_n(best, 16, 1e9F);
    for (int l = 0; l < size; ++l) {
      u8 const* const p = pixels + 3 * (from + l);
      r[l] = 2.0F * p[0], g[l] = 2.0F * p[1], b[l] = 2.0F * p[2];
    }
    for (int j = 0; j < k; ++j) {
      float const x = colours[3 * j], y = colours[3 * j + 1], z = colours[3 * j + 2];
      float const norm = x * x + y * y + z * z;
      for (int l = 0; l < 16; ++l) {
        float const d = norm - r[l] * x - g[l] * y - b[l] * z;
        index[l] = d < best[l] ? j : index[l];
        best[l] = std::min(best[l], d);
      }
    }
    for (int l = 0; l < size; ++l) out[from + l] = u8(index[l]);
  }
}

static void h_sorted_by_green(u8 const* pixels, i64 n, u8 const* colours, i64 k, u8* out) {
  int order[256];
  for (int j = 0; j < k; ++j) order[j] = colours[3 * j + 1] << 8 | j;
  std::sort(order, order + k);
  for (i64 i = 0; i < n; ++i) {
    u8 const* const p = pixels + 3 * i;
    int best = INT_MAX;
    auto const visit = [&](int entry) {
      int const gap = (entry >> 8) - p[1], j = entry & 255;
      if (gap * gap > best >> 8) return false;
      best = std::min(best, distance(p, colours + 3 * j) << 8 | j);
      return true;
    };
    i64 const start = std::lower_bound(order, order + k, p[1] << 8) - order;
    for (i64 j = start; j < k && visit(order[j]); ++j) {}
    for (i64 j = start - 1; j >= 0 && visit(order[j]); --j) {}
    out[i] = u8(best);
  }
}

// pixels = {(9,9,9)}, colours = grey 200, 9, 200, 200, 9: a tie goes to the lowest lane, so to 4.
static void w_lane_ties(u8 const* pixels, i64 n, u8 const* colours, i64 k, u8* out) {
  for (i64 i = 0; i < n; ++i) {
    int best[4] = {INT_MAX, INT_MAX, INT_MAX, INT_MAX}, index[4] = {};
    for (int j = 0; j < k; ++j) {
      int const d = distance(pixels + 3 * i, colours + 3 * j);
      if (d < best[j & 3]) best[j & 3] = d, index[j & 3] = j;
    }
    out[i] = u8(index[std::min_element(best, best + 4) - best]);
  }
}

// pixels = {(0,0,0)}, colours = grey 255, 0: the cache starts out holding black, with index 0.
static void w_cache_starts_black(u8 const* pixels, i64 n, u8 const* colours, i64 k, u8* out) {
  u32 last = 0;
  u8 index = 0;
  for (i64 i = 0; i < n; ++i) {
    u8 const* const p = pixels + 3 * i;
    u32 const rgb = p[0] << 16 | p[1] << 8 | p[2];
    if (rgb != last) last = rgb, index = nearest(p, colours, k);
    out[i] = index;
  }
}

// pixels = {(0,0,0)}, colours = grey 255, 200: both distances saturate at 16 bits.
static void w_saturated_distance(u8 const* pixels, i64 n, u8 const* colours, i64 k, u8* out) {
  u16 distances[256];
  for (i64 i = 0; i < n; ++i) {
    for (int j = 0; j < k; ++j) {
      distances[j] = u16(std::min(distance(pixels + 3 * i, colours + 3 * j), 65535));
    }
    out[i] = u8(std::min_element(distances, distances + k) - distances);
  }
}
}  // namespace palette

#define CANDIDATES(X) \
  X(peaks, h_branchless_rise) \
  X(peaks, h_sse_filter) \
  X(peaks, h_climb_and_descend) \
  X(peaks, w_shoulder) \
  X(peaks, w_flat_end) \
  X(peaks, w_above_height) \
  X(peaks, w_narrow_slope) \
  X(bucketize, h_branchless_search) \
  X(bucketize, h_sse_count) \
  X(bucketize, h_guess_and_walk) \
  X(bucketize, w_stop_on_equal) \
  X(bucketize, w_integer_keys) \
  X(bucketize, w_tail_lower_bound) \
  X(intersect, h_branchless_merge) \
  X(intersect, h_sse_blocks) \
  X(intersect, h_gallop) \
  X(intersect, h_dense_bitset) \
  X(intersect, w_disjoint_shortcut) \
  X(intersect, w_signed_difference) \
  X(intersect, w_skewed_search) \
  X(first_fit, h_hop_runs) \
  X(first_fit, h_shift_and) \
  X(first_fit, h_skip_from_the_back) \
  X(first_fit, w_exact_fit_at_end) \
  X(first_fit, w_carry_one_word) \
  X(first_fit, w_skip_full_words) \
  X(varints, h_unrolled) \
  X(varints, h_swar) \
  X(varints, h_movemask) \
  X(varints, w_fast_path_mid_number) \
  X(varints, w_tail_boundary_byte) \
  X(varints, w_tail_fifth_byte) \
  X(edit_distance, h_trim_ends) \
  X(edit_distance, h_myers_blocks) \
  X(edit_distance, h_antidiagonals) \
  X(edit_distance, w_trim_overlap) \
  X(edit_distance, w_byte_cells) \
  X(edit_distance, w_last_cell) \
  X(checksum, h_words_32) \
  X(checksum, h_add_with_carry) \
  X(checksum, h_sse_lanes) \
  X(checksum, w_single_fold) \
  X(checksum, w_modulo) \
  X(checksum, w_tail_carry) \
  X(palette, h_packed_keys) \
  X(palette, h_float_dot) \
  X(palette, h_sorted_by_green) \
  X(palette, w_lane_ties) \
  X(palette, w_cache_starts_black) \
  X(palette, w_saturated_distance)

#ifndef KERNELS_ONLY
// ---------------------------------------------------------------- ops
#include <benchdock/plugin.hpp>

namespace bd = benchdock;

template <class T>
static bd::Array<T> to_array(std::vector<T> const& items) {
  return bd::Array<T>({i64(items.size())}, items);
}

template <class T>
static void need_vector(bd::Arguments const& given, std::string const& name) {
  auto const tensor = given.any_tensor(name);
  if (!tensor.holds<T>() || tensor.shape().size() != 1) {
    given.refuse(name + " must be a vector of " + bd::to_string(bd::dtype_of<T>()));
  }
}

static auto impl(peaks::Fn* kernel) {
  return [kernel](bd::Call& call) {
    auto const x = call.tensor<std::int16_t const>("x");
    std::vector<i32> found(x.size());
    auto const count = kernel(x.data(), x.size(), call.get<int>("height"), found.data());
    std::copy_n(found.begin(), count, call.output<i32>("peaks", {count}).begin());
  };
}
static auto impl(bucketize::Fn* kernel) {
  return [kernel](bd::Call& call) {
    auto const x = call.tensor<float const>("x");
    auto const edges = call.tensor<float const>("edges");
    auto const out = call.output<i32>("buckets", {i64(x.size())});
    kernel(x.data(), x.size(), edges.data(), edges.size(), out.data());
  };
}
static auto impl(intersect::Fn* kernel) {
  return [kernel](bd::Call& call) {
    auto const a = call.tensor<u32 const>("a");
    auto const b = call.tensor<u32 const>("b");
    call.set_output("count", kernel(a.data(), a.size(), b.data(), b.size()));
  };
}
static auto impl(first_fit::Fn* kernel) {
  return [kernel](bd::Call& call) {
    auto const map = call.tensor<u8 const>("bitmap");
    call.set_output("start", kernel(map.data(), map.size(), call.get<i64>("length")));
  };
}
static auto impl(varints::Fn* kernel) {
  return [kernel](bd::Call& call) {
    auto const in = call.tensor<u8 const>("bytes");
    std::vector<u32> found(in.size());
    auto const count = kernel(in.data(), in.size(), found.data());
    std::copy_n(found.begin(), count, call.output<u32>("values", {count}).begin());
  };
}
static auto impl(edit_distance::Fn* kernel) {
  return [kernel](bd::Call& call) {
    auto const a = call.tensor<u8 const>("a");
    auto const b = call.tensor<u8 const>("b");
    call.set_output("distance", kernel(a.data(), a.size(), b.data(), b.size()));
  };
}
static auto impl(checksum::Fn* kernel) {
  return [kernel](bd::Call& call) {
    auto const packet = call.tensor<u8 const>("packet");
    call.set_output("checksum", kernel(packet.data(), packet.size()));
  };
}
static auto impl(palette::Fn* kernel) {
  return [kernel](bd::Call& call) {
    auto const pixels = call.tensor<u8 const>("pixels");
    auto const colours = call.tensor<u8 const>("colours");
    auto const out = call.output<u8>("indices", {pixels.shape()[0]});
    kernel(pixels.data(), pixels.shape()[0], colours.data(), colours.shape()[0], out.data());
  };
}

static bd::Array<float> make_edges(bd::Random& random, i64 m) {
  auto edges = random.tensor<float>({m}, -100, 100);
  std::sort(edges.begin(), edges.end());
  return edges;
}

static bd::Array<u32> make_postings(bd::Random& random, i64 n, i64 largest_gap) {
  bd::Array<u32> ids({n});
  u32 id = u32(random.integer(0, largest_gap));
  for (u32& each : ids) each = id, id += u32(random.integer(1, largest_gap));
  return ids;
}

// Stretches of used and of free blocks take turns.
static bd::Array<u8> make_bitmap(bd::Random& random, i64 bytes, i64 longest) {
  bd::Array<u8> map({bytes});
  bool used = random.integer(0, 1) == 1;
  for (i64 i = 0; i < 8 * bytes; used = !used) {
    for (i64 left = random.integer(1, longest); left > 0 && i < 8 * bytes; --left, ++i) {
      if (used) map[i / 8] |= u8(1 << (i % 8));
    }
  }
  return map;
}

// Exactly n bytes, holding numbers of all widths.
static bd::Array<u8> make_varints(bd::Random& random, i64 n) {
  std::vector<u8> bytes;
  while (i64(bytes.size()) < n) {
    i64 const room = std::min<i64>(32, 7 * (n - i64(bytes.size())));
    i64 const bits = random.integer(1, room);
    auto value = u32(random.integer(0, (i64{1} << bits) - 1));
    for (; value >= 128; value >>= 7) bytes.push_back(u8(value | 128));
    bytes.push_back(u8(value));
  }
  return to_array(bytes);
}

static void declare_ops(bd::Plugin& plugin) {
  plugin
      .add_op("peaks",
              "The local maxima of a signal that reach a height. A peak is a sample, or a flat run "
              "of equal samples, with a lower sample on both sides. The ends are never peaks.")
      .argument("x", bd::kind::tensor, "an int16 vector, which may be empty")
      .argument("height", bd::kind::integer, "the least height of a peak, from -32768 to 32767")
      .output("peaks", bd::kind::tensor, "int32: the first index of each peak, ascending")
      .validate([](bd::Arguments const& given) {
        need_vector<std::int16_t>(given, "x");
        auto const height = given.get<i64>("height");
        if (height < -32768 || height > 32767) given.refuse("height must fit int16");
      })
      .trials(5,
              [](bd::Trial& trial) {
                i64 const sizes[] = {0, 3, 17, 64, 301};
                auto& random = trial.random();
                trial.set("x", random.tensor<std::int16_t>({sizes[trial.index()]}, -2000, 2000));
                trial.set("height", random.integer(-1000, 1000));
              })
      .tolerance(0);
  plugin
      .add_case("find_peaks", "Peaks of noise",
                [](bd::State& state) {
                  auto const x = bd::Random(state.seed())
                                     .tensor<std::int16_t>({state.get<i64>("n")}, -2000, 2000);
                  state.set_items(x.size());
                  state.measure(bd::OpCall("k8.peaks").set("x", x).set("height", 500));
                })
      .param("n", {4096})
      .implementations("k8.peaks");

  plugin.add_op("bucketize", "For each value, the number of edges that are at or below it")
      .argument("x", bd::kind::tensor, "a vector of finite float32")
      .argument("edges", bd::kind::tensor,
                "a vector of finite float32, at least one, in ascending order; edges may repeat")
      .output("buckets", bd::kind::tensor, "int32, one for each value")
      .validate([](bd::Arguments const& given) {
        need_vector<float>(given, "x");
        need_vector<float>(given, "edges");
        if (given.any_tensor("edges").size() == 0) given.refuse("there must be an edge");
      })
      .trials(5,
              [](bd::Trial& trial) {
                i64 const sizes[] = {0, 1, 13, 64, 131}, edges[] = {3, 1, 7, 16, 37};
                auto& random = trial.random();
                trial.set("x", random.tensor<float>({sizes[trial.index()]}, -120, 120));
                trial.set("edges", make_edges(random, edges[trial.index()]));
              })
      .tolerance(0);
  plugin
      .add_case("buckets", "Random values into 64 buckets",
                [](bd::State& state) {
                  bd::Random random(state.seed());
                  auto const x = random.tensor<float>({state.get<i64>("n")}, -120, 120);
                  auto const edges = make_edges(random, 63);
                  state.set_items(x.size());
                  state.measure(bd::OpCall("k8.bucketize").set("x", x).set("edges", edges));
                })
      .param("n", {512})
      .implementations("k8.bucketize");

  plugin.add_op("intersect", "How many document ids two posting lists share")
      .argument("a", bd::kind::tensor, "uint32 ids, strictly increasing; may be empty")
      .argument("b", bd::kind::tensor, "uint32 ids, strictly increasing; may be empty")
      .output("count", bd::kind::integer, "the size of the intersection")
      .validate([](bd::Arguments const& given) {
        need_vector<u32>(given, "a");
        need_vector<u32>(given, "b");
      })
      .trials(5,
              [](bd::Trial& trial) {
                i64 const n[] = {0, 1, 19, 64, 11}, m[] = {5, 1, 23, 64, 203};
                i64 const gap[] = {4, 2, 4, 6, 70};
                auto const i = trial.index();
                trial.set("a", make_postings(trial.random(), n[i], gap[i]));
                trial.set("b", make_postings(trial.random(), m[i], std::min<i64>(gap[i], 4)));
              })
      .tolerance(0);
  plugin
      .add_case("postings", "Two lists of the same density",
                [](bd::State& state) {
                  bd::Random random(state.seed());
                  auto const a = make_postings(random, state.get<i64>("n"), 16);
                  auto const b = make_postings(random, state.get<i64>("n"), 16);
                  state.set_items(a.size() + b.size());
                  state.measure(bd::OpCall("k8.intersect").set("a", a).set("b", b));
                })
      .param("n", {2000})
      .implementations("k8.intersect");

  plugin.add_op("first_fit", "The first run of free blocks of a given length in an allocator's bitmap")
      .argument("bitmap", bd::kind::tensor,
                "a uint8 vector; block i is bit i % 8 of byte i / 8, and 0 means free")
      .argument("length", bd::kind::integer, "how many blocks in a row are wanted, at least 1")
      .output("start", bd::kind::integer, "the lowest block that starts such a run, or -1")
      .validate([](bd::Arguments const& given) {
        need_vector<u8>(given, "bitmap");
        if (given.get<i64>("length") < 1) given.refuse("length must be at least 1");
      })
      .trials(5,
              [](bd::Trial& trial) {
                i64 const bytes[] = {0, 1, 13, 64, 131}, length[] = {1, 2, 9, 20, 70};
                auto const i = trial.index();
                trial.set("bitmap", make_bitmap(trial.random(), bytes[i], length[i] * 5 / 4 + 1));
                trial.set("length", length[i]);
              })
      .tolerance(0);
  plugin
      .add_case("allocate", "A request that few holes of a fragmented bitmap can hold",
                [](bd::State& state) {
                  bd::Random random(state.seed());
                  auto const map = random.tensor<u8>({state.get<i64>("bytes")}, 0, 255);
                  state.measure(bd::OpCall("k8.first_fit").set("bitmap", map).set("length", 14));
                })
      .param("bytes", {4096})
      .implementations("k8.first_fit");

  plugin.add_op("varints", "Decodes a packed field of unsigned LEB128 numbers")
      .argument("bytes", bd::kind::tensor,
                "a uint8 vector of whole numbers only, each below 2^32 and in its shortest "
                "encoding, so of 1 to 5 bytes")
      .output("values", bd::kind::tensor, "the numbers, as uint32")
      .validate([](bd::Arguments const& given) { need_vector<u8>(given, "bytes"); })
      .trials(5,
              [](bd::Trial& trial) {
                i64 const sizes[] = {0, 1, 11, 64, 257};
                trial.set("bytes", make_varints(trial.random(), sizes[trial.index()]));
              })
      .tolerance(0);
  plugin
      .add_case("decode", "Numbers of mixed widths",
                [](bd::State& state) {
                  bd::Random random(state.seed());
                  auto const bytes = make_varints(random, state.get<i64>("bytes"));
                  state.set_items(bytes.size());
                  state.measure(bd::OpCall("k8.varints").set("bytes", bytes));
                })
      .param("bytes", {4096})
      .implementations("k8.varints");

  plugin
      .add_op("edit_distance",
              "The Levenshtein distance of two byte strings: the fewest insertions, deletions and "
              "substitutions that turn one into the other")
      .argument("a", bd::kind::tensor, "a uint8 vector, which may be empty")
      .argument("b", bd::kind::tensor, "a uint8 vector, which may be empty")
      .output("distance", bd::kind::integer, "the number of edits")
      .validate([](bd::Arguments const& given) {
        need_vector<u8>(given, "a");
        need_vector<u8>(given, "b");
      })
      .trials(5,
              [](bd::Trial& trial) {
                i64 const n[] = {0, 1, 13, 64, 90}, m[] = {4, 1, 9, 64, 131};
                trial.set("a", trial.random().tensor<u8>({n[trial.index()]}, 'a', 'z'));
                trial.set("b", trial.random().tensor<u8>({m[trial.index()]}, 'a', 'z'));
              })
      .tolerance(0);
  plugin
      .add_case("words", "Two random lower-case strings",
                [](bd::State& state) {
                  bd::Random random(state.seed());
                  auto const a = random.tensor<u8>({state.get<i64>("n")}, 'a', 'z');
                  auto const b = random.tensor<u8>({state.get<i64>("n")}, 'a', 'z');
                  state.measure(bd::OpCall("k8.edit_distance").set("a", a).set("b", b));
                })
      .param("n", {60})
      .implementations("k8.edit_distance");

  plugin
      .add_op("checksum",
              "The Internet checksum of RFC 1071: the complement of the one's complement sum of "
              "big-endian 16-bit words. An odd last byte is padded with a zero.")
      .argument("packet", bd::kind::tensor, "a uint8 vector of at most 65535 bytes")
      .output("checksum", bd::kind::integer, "from 0 to 65535")
      .validate([](bd::Arguments const& given) {
        need_vector<u8>(given, "packet");
        if (given.any_tensor("packet").size() > 65535) given.refuse("the packet is too long");
      })
      .trials(5,
              [](bd::Trial& trial) {
                i64 const sizes[] = {0, 1, 20, 64, 577};
                trial.set("packet", trial.random().tensor<u8>({sizes[trial.index()]}, 0, 255));
              })
      .tolerance(0);
  plugin
      .add_case("frame", "A jumbo frame",
                [](bd::State& state) {
                  auto const packet =
                      bd::Random(state.seed()).tensor<u8>({state.get<i64>("bytes")}, 0, 255);
                  state.set_items(packet.size());
                  state.measure(bd::OpCall("k8.checksum").set("packet", packet));
                })
      .param("bytes", {9000})
      .implementations("k8.checksum");

  plugin
      .add_op("palette",
              "The nearest colour of a palette to each pixel, by squared distance in RGB. Of "
              "colours that are equally near, the first wins.")
      .argument("pixels", bd::kind::tensor, "uint8, of shape (n, 3)")
      .argument("colours", bd::kind::tensor, "uint8, of shape (k, 3), with k from 1 to 256")
      .output("indices", bd::kind::tensor, "uint8, one for each pixel")
      .validate([](bd::Arguments const& given) {
        for (char const* name : {"pixels", "colours"}) {
          auto const tensor = given.any_tensor(name);
          if (!tensor.holds<u8>() || tensor.shape().size() != 2 || tensor.shape()[1] != 3) {
            return given.refuse(std::string(name) + " must be a uint8 matrix of 3 columns");
          }
        }
        auto const k = given.any_tensor("colours").shape()[0];
        if (k < 1 || k > 256) given.refuse("there must be 1 to 256 colours");
      })
      .trials(5,
              [](bd::Trial& trial) {
                i64 const n[] = {0, 5, 33, 64, 19}, k[] = {4, 1, 7, 16, 256};
                trial.set("pixels", trial.random().tensor<u8>({n[trial.index()], 3}, 0, 255));
                trial.set("colours", trial.random().tensor<u8>({k[trial.index()], 3}, 0, 255));
              })
      .tolerance(0);
  plugin
      .add_case("quantise", "A row of pixels against 32 colours",
                [](bd::State& state) {
                  bd::Random random(state.seed());
                  auto const pixels = random.tensor<u8>({state.get<i64>("n"), 3}, 0, 255);
                  auto const colours = random.tensor<u8>({32, 3}, 0, 255);
                  state.set_items(pixels.shape()[0]);
                  state.measure(
                      bd::OpCall("k8.palette").set("pixels", pixels).set("colours", colours));
                })
      .param("n", {256})
      .implementations("k8.palette");
}

BENCHDOCK_PLUGIN("k8", "0.1.0", plugin) {
  declare_ops(plugin);
#define ADD(op, name) plugin.add_impl(#op, #name, impl(op::name));
  ADD(peaks, reference)
  ADD(bucketize, reference)
  ADD(intersect, reference)
  ADD(first_fit, reference)
  ADD(varints, reference)
  ADD(edit_distance, reference)
  ADD(checksum, reference)
  ADD(palette, reference)
  CANDIDATES(ADD)
}
#endif
