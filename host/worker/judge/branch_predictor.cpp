// A predictor keeps the entries that have proved useful, so purely random branches displace only
// about half of them. Random patterns that repeat are learnt in their place.
#include "worker/judge/branch_predictor.hpp"

#include <algorithm>
#include <benchdock/keep.hpp>
#include <benchdock/random.hpp>

#include "support/units.hpp"

namespace benchdock::host {
namespace {

Random pattern_seeds(1);

template <std::size_t... Bits>
[[gnu::noinline]] void branch_on_bits(std::uint64_t word, std::index_sequence<Bits...> /*bits*/) {
  auto const branch = [](bool is_taken) __attribute__((always_inline)) {
    if (is_taken) asm volatile("nop");
  };
  (branch((word >> Bits & 1U) != 0), ...);
}

double measure_scrambled_share() {
  PredictorWitness const witness;
  scramble_branch_predictor();
  return witness.share_forgotten();
}

}  // namespace

PredictorWitness::PredictorWitness() {
  constexpr int lessons = 20;
  std::ranges::generate(keys_, [] { return static_cast<std::uint32_t>(pattern_seeds()); });
  learnt_ns_ = unseen_ns_ = time_sort();
  for (int i = 0; i < lessons; ++i) learnt_ns_ = std::min(learnt_ns_, time_sort());
}

double PredictorWitness::time_sort() const {
  auto keys = keys_;
  auto const began = Clock::now();
  std::ranges::sort(keys);
  keep(keys);
  return Nanoseconds(Clock::now() - began).count();
}

double PredictorWitness::share_forgotten() const {
  return (time_sort() - learnt_ns_) / std::max(unseen_ns_ - learnt_ns_, 1.0);
}

bool PredictorWitness::was_forgotten() const { return share_forgotten() > 0.2; }

void scramble_branch_predictor() {
  constexpr int repeats = 8;
  // Each word is 64 branches. The lengths differ, as predictors differ in size.
  for (int const words : {384, 128, 256, 128, 128}) {
    auto const seed = pattern_seeds();
    for (int repeat = 0; repeat < repeats; ++repeat) {
      Random pattern(seed);
      for (int i = 0; i < words; ++i) branch_on_bits(pattern(), std::make_index_sequence<64>());
    }
  }
}

double scrambled_share() {
  static double const share = [] {
    measure_scrambled_share();  // This brings the sort's own code into the caches.
    std::array<double, 3> shares{};
    std::ranges::generate(shares, measure_scrambled_share);
    std::ranges::sort(shares);
    return std::clamp(shares[1], 0.2, 1.0);
  }();
  return share;
}

}  // namespace benchdock::host
