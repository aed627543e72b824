// The SIMD sampler: evaluates the inverse CDF on Highway's vectors, one tile of the output at a
// time.
#include <algorithm>
#include <array>
#include <limits>

#include "common/compute/philox_fill.hpp"
#include "common/compute/threads.hpp"
#include "truncated_normal/sample.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "truncated_normal/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// This header must come after highway.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace truncated_normal::HWY_NAMESPACE {
namespace {

#include "truncated_normal/vector_formulas-inl.hpp"

// A tile's random bits, intermediate values and samples together fit in the L1 cache. Smaller tiles
// would cost more, because each tile sets up its rows again.
constexpr std::int64_t tile_bytes = 8192;
// How many rows are set up at once; a multiple of every vector's length.
constexpr std::int64_t batch = 64;

void gather(Parameter const& parameter, std::int64_t first, std::int64_t count, double* out) {
  if (parameter.rows_per_value == 1) {
    parameter.visit([=](auto const* values) { std::copy_n(values + first, count, out); });
  } else if (parameter.index(first) == parameter.index(first + count - 1)) {
    std::fill_n(out, count, parameter.at(first));
  } else {
    for (std::int64_t i = 0; i < count; ++i) out[i] = parameter.at(first + i);
  }
  std::fill(out + count, out + batch, out[0]);  // Lanes past the last row need valid numbers too.
}

/// A value that no float holds exactly becomes NaN, so that its row is not plain.
void gather(Parameter const& parameter, std::int64_t first, std::int64_t count, float* out) {
  if (parameter.rows_per_value == 1 && parameter.type == Parameter::Type::float32) {
    std::copy_n(static_cast<float const*>(parameter.values) + first, count, out);
    std::fill(out + count, out + batch, out[0]);
    return;
  }
  double wide[batch];
  gather(parameter, first, count, wide);
  std::ranges::transform(wide, out, [](double value) {
    auto const narrow = static_cast<float>(value);
    return narrow == value ? narrow : std::numeric_limits<float>::quiet_NaN();
  });
}

template <class T>
class TileSampler {
 public:
  static constexpr std::int64_t tile = tile_bytes / sizeof(T);

  TileSampler(Request const& request, T* samples) : request_(request), samples_(samples) {}

  void sample_tile(std::int64_t index) {
    std::int64_t const begin = index * tile;
    out_ = samples_ + begin;
    size_ = std::min(tile, request_.size() - begin);
    constexpr std::int64_t per_block = 16 / sizeof(T);
    compute::philox_fill(request_.seed, begin / per_block, 0, (size_ + per_block - 1) / per_block,
                         bits_);
    std::fill_n(bits_ + size_, lanes, 0);

    std::int64_t const length = request_.row_length;
    std::int64_t const end_row = (begin + size_ - 1) / length + 1;
    for (std::int64_t first = begin / length; first < end_row; first += batch) {
      std::int64_t const count = std::min(batch, end_row - first);
      set_up_rows(first, count);
      if (length == 1) {
        sample_elements(first - begin, count);
      } else {
        sample_rows(first * length - begin, count);
      }
    }
  }

 private:
  using Tag = hn::ScalableTag<T>;
  using V = hn::Vec<Tag>;
  using Column = std::array<T, batch>;
  static constexpr std::int64_t lanes = hn::MaxLanes(Tag());

  static constexpr bool has_pieces = sizeof(T) == 4 && lanes == 16;
  using CentralForm = std::conditional_t<has_pieces, PiecewiseCentral, Central>;

  template <class Real>
  void gather_all(std::int64_t first, std::int64_t count, BasicDistribution<Real[batch]>& given) {
    gather(request_.parameters.mean, first, count, given.mean);
    gather(request_.parameters.stddev, first, count, given.stddev);
    gather(request_.parameters.min, first, count, given.min);
    gather(request_.parameters.max, first, count, given.max);
  }

  /// How a row is set up depends on that row alone, so its neighbours never change its samples.
  void set_up_rows(std::int64_t first, std::int64_t count) {
    if constexpr (sizeof(T) == 8) {
      set_up_in_double(first, count);
    } else {
      BasicDistribution<float[batch]> given;
      gather_all(first, count, given);
      if (set_up_plain_rows(given, count, /*has_double_rows=*/false)) return;
      set_up_in_double(first, count);
      set_up_plain_rows(given, count, /*has_double_rows=*/true);
    }
  }

  /// Sets up the rows for which single precision is enough. Unless the other rows are set up
  /// already, it returns false as soon as it meets one.
  HWY_INLINE bool set_up_plain_rows(BasicDistribution<float[batch]> const& given,
                                    std::int64_t count, bool has_double_rows) {
    Tag const tag;
    for (std::int64_t i = 0; i < count; i += lanes) {
      Row<V> row;
      auto const is_plain =
          set_up_plain<V>({hn::LoadU(tag, given.mean + i), hn::LoadU(tag, given.stddev + i),
                           hn::LoadU(tag, given.min + i), hn::LoadU(tag, given.max + i)},
                          row);
      if (!has_double_rows && !hn::AllTrue(tag, is_plain)) return false;
      for_fields(
          [&](Column& to, V const& from) {
            hn::StoreU(has_double_rows ? IfThenElse(is_plain, from, hn::LoadU(tag, &to[i])) : from,
                       tag, &to[i]);
          },
          rows_, row);
    }
    return true;
  }

  void set_up_in_double(std::int64_t first, std::int64_t count) {
    BasicDistribution<double[batch]> given;
    gather_all(first, count, given);
    hn::ScalableTag<double> const wide;
    using Wide = hn::Vec<decltype(wide)>;
    std::int64_t const padded = hwy::RoundUpTo(count, lanes);  // Whole vectors of T are read.
    for (std::int64_t i = 0; i < padded; i += hn::MaxLanes(wide)) {
      auto const row =
          set_up<T, Wide>({hn::LoadU(wide, given.mean + i), hn::LoadU(wide, given.stddev + i),
                           hn::LoadU(wide, given.min + i), hn::LoadU(wide, given.max + i)});
      for_fields([i](Column& to, Wide const& from) { store_narrowed(from, &to[i]); }, rows_, row);
    }
  }

  /// Samples rows of one element each, so every lane has a different row.
  void sample_elements(std::int64_t start, std::int64_t count) {
    for (std::int64_t i = 0; i < count; i += lanes) {
      Row<V> row;
      for_fields([i](V& to, Column const& from) { to = hn::LoadU(Tag(), &from[i]); }, row, rows_);
      hn::Store(sample_lanes<V, CentralForm>(row, draw_at(start + i)), Tag(), handed_on_ + i);
    }
    std::copy_n(handed_on_, count, out_ + start);
  }

  void sample_rows(std::int64_t start, std::int64_t count) {
    for (std::int64_t i = 0; i < count; ++i, start += request_.row_length) {
      std::int64_t const begin = std::max<std::int64_t>(start, 0);
      std::int64_t const end = std::min(start + request_.row_length, size_);
      if (rows_.alpha[i] < 0) {
        sample_row<CentralForm>(i, begin, end);
      } else {
        sample_row<Offset>(i, begin, end);
      }
    }
  }

  /// Samples one row. Its last vector may spill into the next row, which later overwrites the
  /// spill.
  template <class Form>
  HWY_INLINE void sample_row(std::int64_t index, std::int64_t begin, std::int64_t end) {
    Row<V> row;
    for_fields([=](V& to, Column const& from) { to = hn::Set(Tag(), from[index]); }, row, rows_);
    Tag const tag;
    std::int64_t const count = end - begin;
    auto const draw = [&](std::int64_t i) { return draw_at(begin + i); };
    for (std::int64_t i = 0; i < count; i += lanes) {
      hn::Store(Form::mass(row, draw(i)), tag, handed_on_ + i);
    }
    if constexpr (!std::is_same_v<Form, PiecewiseCentral>) {
      for (std::int64_t i = 0; i < count; i += lanes) {
        hn::Store(Form::depth(row, draw(i), hn::Load(tag, handed_on_ + i)), tag, handed_on_ + i);
      }
    }
    // Another thread may own the next tile, so a row that would spill there goes through a buffer.
    std::int64_t const spill_end = begin + (count + lanes - 1) / lanes * lanes;
    T* const out = spill_end <= size_ ? out_ + begin : handed_on_;
    for (std::int64_t i = 0; i < count; i += lanes) {
      V const standard = Form::standard(row, draw(i), hn::Load(tag, handed_on_ + i));
      hn::StoreU(place(row, standard), tag, out + i);
    }
    if (out == handed_on_) std::copy_n(out, count, out_ + begin);
  }

  HWY_INLINE Draw<V> draw_at(std::int64_t i) const {
    return draw_from<V>(hn::LoadU(hn::RebindToUnsigned<Tag>(), bits_ + i));
  }

  Request const& request_;
  T* samples_;
  T* out_ = nullptr;  // the start of the current tile
  std::int64_t size_ = 0;
  alignas(64) hwy::MakeUnsigned<T> bits_[tile + lanes];
  alignas(64) T handed_on_[tile];
  alignas(64) Row<Column> rows_;
};

template <class T>
void sample_tiles(Request const& request, T* samples, int threads) {
  constexpr std::int64_t tile = TileSampler<T>::tile;
  std::int64_t const tiles = (request.size() + tile - 1) / tile;
  // Waking a thread takes as long as several tiles do.
  threads = static_cast<int>(std::min<std::int64_t>(threads, tiles / 8));
  compute::for_ranges(threads, compute::Sharing::balanced, tiles,
                      [&](std::int64_t begin, std::int64_t end) {
                        TileSampler<T> sampler(request, samples);
                        for (; begin < end; ++begin) sampler.sample_tile(begin);
                      });
}

void sample_floats(Request const& request, float* samples, int threads) {
  sample_tiles(request, samples, threads);
}

void sample_doubles(Request const& request, double* samples, int threads) {
  sample_tiles(request, samples, threads);
}

}  // namespace
}  // namespace truncated_normal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace truncated_normal {

HWY_EXPORT(sample_floats);
HWY_EXPORT(sample_doubles);

template <>
void sample_simd(Request const& request, float* samples, int threads) {
  HWY_DYNAMIC_DISPATCH(sample_floats)(request, samples, threads);
}

template <>
void sample_simd(Request const& request, double* samples, int threads) {
  HWY_DYNAMIC_DISPATCH(sample_doubles)(request, samples, threads);
}

}  // namespace truncated_normal
#endif
