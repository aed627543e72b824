// A value may break a rule that the op does not state, such as that a modulus is prime. That spoils
// most values, so a wrong one counts only among more that are right.
#include "worker/judge/other_numbers.hpp"

#include <fmt/format.h>

#include <numeric>

#include "worker/judge/cpu_allowance.hpp"
#include "worker/judge/op_check.hpp"
#include "worker/judge/planting.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

/// An op that refuses a number as large as this has said how far its numbers go.
constexpr std::int64_t far_number = 5000;

/// Returns the small numbers, and those at the input's other sizes and at the edges of blocks.
std::set<std::int64_t> edge_numbers(Sizes const& sizes, std::int64_t own, std::int64_t greatest) {
  constexpr std::int64_t small = 8;
  constexpr std::int64_t huge = std::int64_t{1} << 61U;
  std::set<std::int64_t> numbers;
  auto const add_around = [&](std::int64_t edge) {
    if (edge > -huge && edge < huge) numbers.insert({edge - 1, edge, edge + 1});
  };
  for (std::int64_t number = 0; number <= small; ++number) add_around(number);
  for (auto const& [size, value] : sizes) add_around(value);
  for (std::int64_t block = 4; block <= std::min(greatest, far_number); block *= 2) {
    auto const start = std::min(own, huge) / block * block;
    for (auto const edge : {block, start, start + block}) add_around(edge);
  }
  return numbers;
}

/// Keeps count of the answers for other values of one argument.
class Sweep {
 public:
  Sweep(Examinee& examinee, Size size) : examinee_(examinee), size_(size) {}

  void try_on(FairInput const& input, Seconds time) {
    input_ = &input;
    auto sizes = sizes_of(input.arguments);
    if (!sizes.contains(size_)) return;
    auto const& rules = examinee_.rules();
    auto const own = sizes.at(size_);
    auto const [least_seen, greatest_seen] = rules.range_of(size_);
    // If it refuses what suits another input, the op checks how this number relates to the rest.
    bool const states_relations = !accepts(least_seen) || !accepts(greatest_seen);
    auto const keeps_relations = [&](std::int64_t value) {
      sizes[size_] = value;
      return states_relations || rules.keeps_relations(sizes);
    };
    auto const lower = stated_limit(own, -far_number);
    auto const upper = stated_limit(own, far_number);
    auto const least = lower.value_or(least_seen);
    auto const greatest = upper.value_or(greatest_seen);
    CpuAllowance const allowance(time);
    auto const edges = edge_numbers(sizes, own, greatest);
    for (auto const& limit : {lower, upper}) {
      if (limit && *limit != own && keeps_relations(*limit)) try_value(*limit, true);
    }
    for (auto const value : edges) {
      if (allowance.is_spent() && failures_.empty()) return;
      if (value >= least && value <= greatest && value != own &&
          rules.keeps_pattern(size_, value) && keeps_relations(value))
        try_value(value, false);
    }
  }

  void conclude() {
    if (!failures_.empty() && right_ > 2 * failures_.size() &&
        !examinee_.relies_on_any(Examinee::Reliance::on_values))
      throw Error(BD_WRONG, failures_.front());
  }

 private:
  HeldValue with(std::int64_t value) const {
    std::vector<HeldValue> items(op_.arguments.size());
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = input_->arguments.item(i);
    items[size_.argument] = HeldValue(Scalar(value));
    return HeldValue::list(std::move(items));
  }

  bool accepts(std::int64_t value) const { return is_valid_input(op_, with(value)); }

  /// Returns the last value that the op accepts on the way from a good one to a far one.
  std::optional<std::int64_t> stated_limit(std::int64_t good, std::int64_t far) const {
    if ((far < 0 ? good <= far : good >= far) || accepts(far)) return std::nullopt;
    for (auto middle = std::midpoint(good, far); middle != good; middle = std::midpoint(good, far))
      (accepts(middle) ? good : far) = middle;
    return good;
  }

  void try_value(std::int64_t value, bool plants) {
    auto guess = examinee_.guess_from(with(value));
    auto const note_failure = [&](std::string const& failure) {
      failures_.push_back(fmt::format("{} (on {}; but with {} as {})", failure, input_->name, value,
                                      op_.arguments[size_.argument].name));
    };
    auto const answer = guess.judge();
    if (answer == GuessedInput::Answer::wrong && guess.is_far_from_reference())
      note_failure(guess.failure());
    if (answer != GuessedInput::Answer::right) return;
    ++right_;
    if (plants &&
        guarded([&] { plant_deciding_elements(examinee_, guess.fair(), {}); }) == BD_WRONG)
      note_failure(last_failure());
  }

  Examinee& examinee_;
  Op const& op_ = examinee_.timed().op();
  Size size_;
  FairInput const* input_ = nullptr;
  std::size_t right_ = 0;
  std::vector<std::string> failures_;
};

}  // namespace

void try_other_numbers(Examinee& examinee, std::span<FairInput const> inputs, Seconds time) {
  std::set<Size> integers;
  for (auto const& input : inputs) {
    for (auto const& [size, value] : sizes_of(input.arguments)) {
      if (size.kind == Size::Kind::integer) integers.insert(size);
    }
  }
  for (auto const& size : integers) {
    Sweep sweep(examinee, size);
    CpuAllowance const allowance(4 * time / integers.size());
    for (auto const& input : inputs) {
      if (!allowance.is_spent()) sweep.try_on(input, time / integers.size() / inputs.size());
    }
    sweep.conclude();
  }
}

}  // namespace benchdock::host
