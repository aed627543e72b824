// The draws that Random makes when the judge asks for a hard input. Each is one that chance could
// have given, so whatever a trial or a case builds from them keeps the rules of its op.
#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#pragma GCC visibility push(hidden)
namespace benchdock::detail {

/// The output function of SplitMix64.
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

/// Draws come in stretches. A stretch repeats a few choices, in turn or at random, and each choice
/// lies near an anchor. That makes ties, runs, periods and extremes.
class HardDraws {
 public:
  /// A seed asks for hard draws if it has this upper half.
  static constexpr std::uint64_t mark = std::uint64_t{0x48617264} << 32U;
  static constexpr bool is_asked_by(std::uint64_t seed) { return seed >> 32U == mark >> 32U; }

  explicit HardDraws(std::uint64_t seed) : style_(mix_bits(seed)) {}

  /// Returns an integer in [low, high]. `bits` are fresh random ones.
  [[gnu::noinline]] std::int64_t integer(std::int64_t low, std::int64_t high, std::uint64_t bits) {
    auto const choice = choose(bits);
    auto const first = static_cast<std::uint64_t>(low);
    auto const last = static_cast<std::uint64_t>(high) - first;
    auto const step = part(choice, 1, 2) == 0 ? 0 : part(choice, 2, 2U << part(style_, 1, 3));
    auto const signed_step = part(choice, 3, 2) == 0 ? step : -step;
    auto const power = std::uint64_t{1} << part(choice, 4, bits_in(last));
    // These are offsets from `low`, for the anchors in turn.
    std::uint64_t const offsets[] = {
        choice,
        step,
        last - step,
        signed_step - first,
        (part(choice, 5, 4) == 0 ? -power : power) + signed_step - first,
        part(stretch_, 7, 2) == 0 ? left_ : last - left_};
    constexpr auto anchors = sizeof offsets / sizeof *offsets;
    auto const offset = offsets[part(part(stretch_, 5, 2) == 0 ? stretch_ : choice, 6, anchors)];
    return static_cast<std::int64_t>(first + (offset > last ? offset % (last + 1) : offset));
  }

  /// Returns a real strictly between `low` and `high`, or nothing if there is no room for that. It
  /// has few digits, so that sums and products are exact in any order.
  std::optional<double> uniform(double low, double high, std::uint64_t bits) {
    if (!std::isnormal(high - low) || high < low) return std::nullopt;
    auto const coarse = std::ldexp(1, std::ilogb(high - low) - 2 - int(part(style_, 2, 7)));
    auto const unit = part(style_, 3, 4) == 0 ? std::fmin(coarse, 0.5) : coarse;
    if (!(std::fmax(-low, high) / unit < 0x1p52)) return std::nullopt;
    auto const units = integer(static_cast<std::int64_t>(std::floor(low / unit)) + 1,
                               static_cast<std::int64_t>(std::ceil(high / unit)) - 1, bits);
    return units == 0 && part(bits, 3, 2) == 0 ? -0.0 : static_cast<double>(units) * unit;
  }

 private:
  /// Returns a number below `count`, which is independent for each `index`.
  static constexpr std::uint64_t part(std::uint64_t bits, unsigned index, std::uint64_t count) {
    return mix_bits(bits + index) % count;
  }

  static constexpr unsigned bits_in(std::uint64_t number) {
    return 64 - __builtin_clzll(number | 1U);
  }

  std::uint64_t choose(std::uint64_t bits) {
    if (left_ == 0) {
      stretch_ = mix_bits(bits);
      auto const longest = 1 + part(style_, 0, 17);
      left_ = 1 + part(stretch_, 0, std::uint64_t{1} << part(stretch_, 1, longest));
    }
    --left_;
    constexpr unsigned varieties[] = {0, 1, 1, 2, 2, 3, 4, 8};  // 0 is for no limit
    auto const variety = varieties[part(stretch_, 2, 8)];
    bool const is_stray = part(style_, 4, 2) == 0 && part(bits, 0, 32) == 0;
    if (variety == 0 || is_stray) return mix_bits(~bits);
    auto const palette = part(stretch_, 3, 2) == 0 ? style_ : stretch_;
    return mix_bits(~palette + (part(stretch_, 4, 2) == 0 ? left_ : bits) % variety);
  }

  std::uint64_t style_;  // decides what holds for all the draws of one seed
  std::uint64_t stretch_ = 0;
  std::uint64_t left_ = 0;  // in this stretch
};

}  // namespace benchdock::detail
#pragma GCC visibility pop
