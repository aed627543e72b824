// The truncated normal's inverse CDF, written once for both SIMD vectors and CUDA threads.
//
// This file is included inside a namespace that already defines the arithmetic for its lane types:
// see simd.cpp and scalar_formulas.hpp. V holds one or more floats or doubles.
//
// A row is standardised to [a, b], and mirrored so that b >= |a|. It then takes one of two forms:
//  - central: z = sqrt(2) erfinv(y) with y uniform, as a function of -log((1 + y)(1 - y)) (Giles,
//    "Approximating the erfinv function", 2010). Neither factor comes from a subtraction.
//  - offset, where z itself has too few digits to tell the samples apart: the distance from the
//    near bound. With h the hazard at a and t = h (z - a), the tail beyond z is exp(-E) of that
//    beyond a, where E = t + alpha t^2 / 2 + beta t^3 / 6 to third order.

template <class V>
inline constexpr bool is_single = sizeof(Lane<V>) == 4;

template <class V>
BENCHDOCK_INLINE V quotient(V a, V b) {
  return a / b;
}

/// Evaluates c0 + c1 x + ... A CPU is limited by latency, so it takes the terms in pairs, in powers
/// of x^2. A GPU uses Horner's rule, because other threads hide its latency and only one constant
/// fits in an instruction.
template <class V, class... Rest>
BENCHDOCK_INLINE V polynomial(V x, double c0, double c1, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return MulAdd(x, splat<V>(c1), splat<V>(c0));
  } else if constexpr (sizeof...(rest) == 1 || std::is_arithmetic_v<V>) {
    return MulAdd(x, polynomial(x, c1, rest...), splat<V>(c0));
  } else {
    return MulAdd(x * x, polynomial(x, rest...), polynomial(x, c0, c1));
  }
}

#include "truncated_normal/approximations-inl.hpp"

/// The constants from which one row's samples are computed.
template <class V>
struct Row {
  V step;   // the probability mass of one step of a Draw
  V below;  // the mass below the middle of the first step
  V above;  // the mass above the middle of the last step
  V y0;     // central form: y at the first step
  V alpha;  // offset form: the coefficients of E; alpha < 0 marks the central form
  V beta;
  V origin;  // a sample is origin + scale * z, or origin + scale * 2 t in the offset form
  V scale;
  V low;  // samples are clamped to [low, high]
  V high;
};

/// Calls `function` with each field of the rows in turn.
template <class Function, class... Rows>
BENCHDOCK_INLINE void for_fields(Function function, Rows&... rows) {
  function(rows.step...), function(rows.below...), function(rows.above...), function(rows.y0...);
  function(rows.alpha...), function(rows.beta...), function(rows.origin...);
  function(rows.scale...), function(rows.low...), function(rows.high...);
}

template <class V>
BENCHDOCK_INLINE auto is_offset(Row<V> const& row) {
  return row.alpha >= splat<V>(0);
}

#include "truncated_normal/row_setup-inl.hpp"

/// A uniform random number, as one of 2^31 (float) or 2^63 (double) equal steps. It holds the
/// number of steps both before and after, so that it is precise near either end of the range.
template <class V>
struct Draw {
  V before;
  V after;
};

template <class V>
BENCHDOCK_INLINE Draw<V> draw_from(Bits<V> bits) {
  return {to_real<V>(ShiftRight<1>(bits)), to_real<V>(ShiftRight<1>(Not(bits)))};
}

/// A positive, normal floating-point number, split as 2^exponent (1 + fraction), where 1 + fraction
/// is within a factor sqrt(2) of 1.
template <class V>
struct Binade {
  V exponent;
  V fraction;

  BENCHDOCK_INLINE V minus_log() const {
    return MulAdd(exponent, splat<V>(-0.6931471805599453),
                  fraction * minus_log1p_over_x<Lane<V>>(fraction));
  }
};

template <class V>
BENCHDOCK_INLINE Binade<V> binade_of(V x) {
  constexpr int digits = is_single<V> ? 23 : 52;
  auto const power = shift_signed<digits>(to_bits(x) - to_bits(splat<V>(0.7071067811865476)));
  return {to_real<V>(power), from_bits<V>(to_bits(x) - ShiftLeft<digits>(power)) - splat<V>(1)};
}

template <class V>
BENCHDOCK_INLINE V minus_log(V x) {
  return binade_of(x).minus_log();
}

template <class V>
BENCHDOCK_INLINE V place(Row<V> const& row, V standard) {
  return Min(Max(MulAdd(standard, row.scale, row.origin), row.low), row.high);
}

// Each form computes a sample in three stages (mass, depth, standard), and each stage passes one
// number to the next. The whole chain is too long for a CPU to overlap many samples, so simd.cpp
// runs each stage as a loop of its own.

struct Central {
  template <class V>
  static BENCHDOCK_INLINE V mass(Row<V> const& row, Draw<V> draw) {
    return MulAdd(draw.before, row.step, row.below) * MulAdd(draw.after, row.step, row.above);
  }

  template <class V>
  static BENCHDOCK_INLINE V depth(Row<V> const& /*row*/, Draw<V> /*draw*/, V mass) {
    return minus_log(mass);
  }

  template <class V>
  static BENCHDOCK_INLINE V standard(Row<V> const& row, Draw<V> draw, V depth) {
    return MulAdd(draw.before, row.step, row.y0) * probit_over_y<Lane<V>>(depth);
  }
};

struct Offset {
  template <class V>
  static BENCHDOCK_INLINE V mass(Row<V> const& row, Draw<V> draw) {
    return MulAdd(draw.after, row.step, row.above);
  }

  template <class V>
  static BENCHDOCK_INLINE V depth(Row<V> const& row, Draw<V> draw, V mass) {
    auto tail = binade_of(mass);
    V const less_one = Neg(MulAdd(draw.before, row.step, row.below));
    tail.fraction = IfThenElse(tail.exponent == splat<V>(0), less_one, tail.fraction);
    return tail.minus_log();
  }

  /// Solves E = depth for 2 t: takes the root of the quadratic part, then one Newton step for the
  /// cubic term.
  template <class V>
  static BENCHDOCK_INLINE V standard(Row<V> const& row, Draw<V> /*draw*/, V depth) {
    V const slope = Sqrt(MulAdd(row.alpha + row.alpha, depth, splat<V>(1)));
    V const over_slope = quotient(depth * splat<V>(4), MulAdd(slope, slope, slope));
    V const root = over_slope * slope;
    return MulAdd(row.beta * splat<V>(-1.0 / 24) * root * root, over_slope, root);
  }
};

template <class Form, class V>
BENCHDOCK_INLINE V sample_as(Row<V> const& row, Draw<V> draw) {
  return place(row, Form::standard(row, draw, Form::depth(row, draw, Form::mass(row, draw))));
}

/// Computes a sample in each lane, using the form that the lane's row needs.
template <class V, class CentralForm = Central>
BENCHDOCK_INLINE V sample_lanes(Row<V> const& row, Draw<V> draw) {
  auto const offset = is_offset(row);
  V sample = row.low;
  if (any<V>(Not(offset))) sample = sample_as<CentralForm>(row, draw);
  if (any<V>(offset)) sample = IfThenElse(offset, sample_as<Offset>(row, draw), sample);
  return sample;
}
