// Computes the Row constants of a distribution, for samples of type T. This file continues
// formulas-inl.hpp, and V holds doubles, except in set_up_plain.

/// The thresholds at which the offset form replaces the central form. At these thresholds both
/// forms are off by about 5e-6 of the mass for float, and 1e-12 for double.
template <class T>
struct Regime {
  static constexpr bool single = sizeof(T) == 4;
  // The offset form is used if a exceeds this. Further out, samples would leave the range on which
  // probit_over_y is fitted.
  static constexpr double far = single ? 5 : 32;
  // The offset form is also used if a exceeds this many widths of the interval.
  static constexpr double narrow = single ? 16 : 4096;
  // Over an interval this narrow, the density is constant to T's precision.
  static constexpr double flat = single ? 0x1p-24 : 0x1p-53;
  // The number of steps in a Draw.
  static constexpr double steps = single ? 0x1p31 : 0x1p63;
  static constexpr double largest = single ? 0x1.fffffep127 : 0x1.fffffffffffffp1023;
};

/// Returns a number that narrows to the smallest T not below x. x must be within T's range.
template <class T, class V>
BENCHDOCK_INLINE V round_up(V x) {
  if constexpr (Regime<T>::single) {
    V const nearest = round_to_float(x);
    V const about_an_ulp = Max(Abs(nearest) * splat<V>(0x1.4p-24), splat<V>(0x1p-149));
    return IfThenElse(nearest < x, nearest + about_an_ulp, nearest);  // Narrowing rounds it.
  } else {
    return x;
  }
}

/// erfc (outside) and erf (inside) of z / sqrt(2), each to full precision, for z >= 0.
template <class V>
struct Masses {
  V outside;
  V inside;
};

template <class T, class V>
BENCHDOCK_INLINE Masses<V> masses_at(V z) {
  V const square = z * z;
  V const outside = exp<T>(square * splat<V>(-0.5)) * scaled_tail<T>(z);
  return {outside, IfThenElse(z < splat<V>(0.5), z * erf_over_z<T>(square), splat<V>(1) - outside)};
}

/// Sets up the central form: `step` gets the whole mass, and `below`, `above` and `y0` get their
/// values at the bounds. set_up then divides the mass into steps.
template <class T, class V>
BENCHDOCK_INLINE void set_central(Row<V>& row, V a, V b) {
  // Bounds are capped here: no draw reaches further, and subnormal masses would be slow.
  V const reach = splat<V>(Regime<T>::far + 4);
  auto const near = masses_at<T>(Min(Abs(a), reach));
  auto const far = masses_at<T>(Min(b, reach));
  auto const straddles = a < splat<V>(0);
  row.y0 = IfThenElse(straddles, Neg(near.inside), near.inside);
  row.step = IfThenElse(a < splat<V>(0.5), far.inside - row.y0, near.outside - far.outside);
  row.below = IfThenElse(straddles, near.outside, splat<V>(1) + near.inside);
  row.above = far.outside;
}

/// Sets up the offset form as set_central does, and also sets `alpha`, `beta` and a positive
/// `scale`.
template <class T, class V>
BENCHDOCK_INLINE void set_offset(Row<V>& row, V a, V half_width, V stddev) {
  a = Min(Max(a, splat<V>(0)), splat<V>(Regime<double>::largest));
  V const excess = hazard_excess<T>(Min(a, splat<V>(1e15)));
  V const hazard = a + excess;
  V const inverse = splat<V>(1) / hazard;
  row.alpha = excess * inverse;
  row.beta = MulAdd(row.alpha, row.alpha, row.alpha) - inverse * inverse;

  // A row whose density is flat is stretched, so that t cannot underflow. No draw gets past t = 60.
  V const flat = splat<V>(Regime<T>::flat);
  V const reach = half_width / stddev * splat<V>(2) * hazard;
  row.scale = IfThenElse(reach < flat, half_width * splat<V>(1 / Regime<T>::flat),
                         stddev * (inverse * splat<V>(0.5)));
  V const t = Min(Max(reach, flat), splat<V>(60));
  V const series = MulAdd(row.beta * splat<V>(1.0 / 6), t, row.alpha * splat<V>(0.5));
  V const minus_depth = Max(Neg(MulAdd(series * t, t, t)), splat<V>(-60));
  row.step = Neg(expm1(minus_depth));
  row.below = splat<V>(0);
  row.above = exp<T>(minus_depth);
}

template <class T, class V, class Mask>
BENCHDOCK_INLINE void divide_into_steps(Row<V>& row, Mask mirrored) {
  V const half = splat<V>(0.5);
  row.step = row.step * splat<V>(1 / Regime<T>::steps);
  row.below = MulAdd(row.step, half, row.below);
  row.above = MulAdd(row.step, half, row.above);
  row.y0 = MulAdd(row.step, half, row.y0);
  row.scale = IfThenElse(mirrored, Neg(row.scale), row.scale);
}

template <class T, class V>
BENCHDOCK_INLINE Row<V> set_up(BasicDistribution<V> const& given) {
  V const half = splat<V>(0.5);
  V const min = Max(given.min, splat<V>(-Regime<T>::largest));
  V const max = Min(given.max, splat<V>(Regime<T>::largest));
  // The values are halved before subtracting, so that no difference overflows.
  V const to_min = (min * half - given.mean * half) / given.stddev * splat<V>(2);
  V const to_max = (max * half - given.mean * half) / given.stddev * splat<V>(2);
  auto const mirrored = Neg(to_min) > to_max;
  V const a = IfThenElse(mirrored, Neg(to_max), to_min);
  V const b = IfThenElse(mirrored, Neg(to_min), to_max);
  auto const offset =
      Or(Or(a > splat<V>(Regime<T>::far), a > (b - a) * splat<V>(Regime<T>::narrow)),
         b < splat<V>(Regime<T>::flat));

  V const zero = splat<V>(0);
  Row<V> row{zero, zero, zero, zero, splat<V>(-1), zero, given.mean, given.stddev, zero, zero};
  if (any<V>(Not(offset))) set_central<T>(row, a, b);
  if (any<V>(offset)) {
    Row<V> other = row;
    set_offset<T>(other, a, max * half - min * half, given.stddev);
    other.origin = IfThenElse(mirrored, max, min);
    for_fields([offset](V& to, V const& from) { to = IfThenElse(offset, from, to); }, row, other);
  }

  divide_into_steps<T>(row, mirrored);
  row.low = round_up<T>(min);
  row.high = Neg(round_up<T>(Neg(max)));
  return row;
}

/// Sets rows up in float, which takes a third of the time. That is precise enough only for a plain
/// row: one that is neither narrow nor far out. Returns which lanes hold such a row.
template <class V>
BENCHDOCK_INLINE auto set_up_plain(BasicDistribution<V> const& given, Row<V>& row) {
  V const to_min = (given.min - given.mean) / given.stddev;
  V const to_max = (given.max - given.mean) / given.stddev;
  auto const mirrored = Neg(to_min) > to_max;
  V const a = IfThenElse(mirrored, Neg(to_max), to_min);
  V const b = IfThenElse(mirrored, Neg(to_min), to_max);
  // With a larger stddev, a difference that has overflowed might have mattered.
  auto const is_plain =
      And(And(a<splat<V>(3), b - a> splat<V>(3.0 / 16)), given.stddev < splat<V>(1e30));
  V const zero = splat<V>(0);
  V const largest = splat<V>(Regime<float>::largest);
  row = {zero,
         zero,
         zero,
         zero,
         splat<V>(-1),
         zero,
         given.mean,
         given.stddev,
         Max(given.min, Neg(largest)),
         Min(given.max, largest)};
  if (any<V>(is_plain)) set_central<float>(row, a, b);
  divide_into_steps<float>(row, mirrored);
  return is_plain;
}
