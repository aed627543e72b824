// A tolerance that suits an op's own values may be too tight for others, as in a long sum, so only
// a gross error in a real counts.
#include "worker/judge/guessed_input.hpp"

#include "worker/judge/answers.hpp"
#include "worker/judge/input_text.hpp"
#include "worker/judge/op_check.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

/// A real is grossly wrong if it is off by this share of the largest in its output.
constexpr double gross_share = 0.05;

bool is_far(bd_value const& expected, bd_value const& found) {
  auto const tensors = tensors_in(expected);
  if (expected.kind != BD_REAL && (tensors.empty() || !is_real(tensors[0].dtype())))
    return !have_equal_contents(expected, found);
  auto const wanted = numbers_in(expected);
  double largest = 0;
  for (double const x : wanted)
    largest = std::isfinite(x) ? std::max(largest, std::abs(x)) : largest;
  return !std::ranges::equal(wanted, numbers_in(found), [&](double x, double y) {
    return !std::isfinite(x) || std::abs(x - y) <= gross_share * largest;
  });
}

/// Orders NaN after all numbers.
constexpr auto comes_before = [](auto x, auto y) {
  return x < y || (std::isnan(y) && !std::isnan(x));
};

}  // namespace

std::vector<AnyTensor> tensors_in(bd_value const& value) {
  std::vector<AnyTensor> tensors;
  for_each_tensor(value, [&](AnyTensor const& tensor) {
    if (tensor.size() > 0) tensors.push_back(tensor);
  });
  return tensors;
}

std::byte* element_at(AnyTensor const& tensor, std::size_t index) {
  return static_cast<std::byte*>(tensor.data()) + index * size_of(tensor.dtype());
}

void swap_elements(AnyTensor const& tensor, std::size_t one, std::size_t other) {
  if (one != other)
    std::swap_ranges(element_at(tensor, one), element_at(tensor, one + 1),
                     element_at(tensor, other));
}

void sort_elements(AnyTensor const& tensor) {
  visit_dtype(tensor.dtype(), [&](auto type) {
    using T = decltype(type);
    std::ranges::sort(tensor.as<T>(), comes_before, [](T element) { return widen(element); });
  });
}

void shuffle_together(std::vector<AnyTensor> const& tensors, Random& random) {
  for (auto left = tensors.empty() ? 0 : tensors[0].size(); left > 1; --left) {
    auto const other = random() % (left - 1);
    for (auto const& tensor : tensors) {
      if (tensor.size() == tensors[0].size()) swap_elements(tensor, left - 1, other);
    }
  }
}

bool is_ascending(AnyTensor const& tensor) {
  constexpr std::size_t fewest = 8;
  auto const numbers = numbers_in(tensor);
  return numbers.size() >= fewest && numbers.front() < numbers.back() &&
         std::ranges::is_sorted(numbers, comes_before);
}

bool has_ties(AnyTensor const& tensor) {
  constexpr std::size_t max_sample = 1024;
  auto numbers = numbers_in(tensor);
  numbers.resize(std::min(numbers.size(), max_sample));
  std::ranges::sort(numbers, comes_before);
  auto const repeats = std::ranges::unique(numbers).size();
  return repeats > 1 && repeats * 16 >= numbers.size();
}

bool is_distinct_on_purpose(AnyTensor const& tensor) {
  if (is_real(tensor.dtype())) return false;
  auto numbers = numbers_in(tensor);
  auto const [least, greatest] = std::ranges::minmax(numbers);
  // Among this many random ones, eight pairs are expected to be equal.
  auto const telling = static_cast<std::size_t>(4 * std::sqrt(greatest - least + 1));
  if (numbers.size() < telling) return false;
  numbers.resize(std::min(numbers.size(), 2 * telling));
  std::ranges::sort(numbers);
  return std::ranges::adjacent_find(numbers) == numbers.end();
}

bool holds_offsets(AnyTensor const& tensor, bd_value const& arguments) {
  if (is_real(tensor.dtype())) return false;
  auto const numbers = numbers_in(tensor);
  return std::ranges::is_sorted(numbers) &&
         std::ranges::any_of(tensors_in(arguments), [&](AnyTensor const& other) {
           return other.data() != tensor.data() &&
                  std::ranges::count(other.shape(), numbers.back()) > 0;
         });
}

GuessedInput::GuessedInput(bd_call const& like, HeldValue fair, Path answers)
    : fair_(std::move(fair)),
      input_(fair_.raw(), Elements::copy),
      call_(like.op().name, like.impl().name.c_str()),
      answers_(std::move(answers)) {}

bool GuessedInput::may_take_other_values(AnyTensor const& tensor) const {
  auto const has_integers = [](AnyTensor const& other) { return !is_real(other.dtype()); };
  return !has_integers(tensor) ||
         (std::ranges::count_if(tensors_in(fair_.raw()), has_integers) == 1 &&
          !is_distinct_on_purpose(tensor) && !holds_offsets(tensor, input_.raw()));
}

GuessedInput::Answer GuessedInput::judge() {
  if (!is_valid_input(call_.op(), input_)) return Answer::invalid;
  call_.set_arguments(input_);
  auto status = guarded([&] { call_.run(); });
  if (status == BD_SKIPPED) {
    failure_ = last_failure();
    return Answer::declined;
  }
  if (status == BD_OK) status = guarded([&] { verify(call_, answers_); });
  failure_ = last_failure();
  return status == BD_OK ? Answer::right : status == BD_WRONG ? Answer::wrong : Answer::invalid;
}

bool GuessedInput::is_far_from_reference() {
  bd_call reference(call_.op().name, "reference");
  reference.set_arguments(input_);
  // If the reference fails its own rule, the input is not a fair one.
  if (guarded([&] {
        run_reference(reference, answers_);
        verify(reference, answers_);
      }) != BD_OK)
    return false;
  auto const expected = reference.outputs();
  auto const found = call_.outputs();
  return !std::ranges::equal(list_items(expected.raw()), list_items(found.raw()),
                             std::not_fn(is_far));
}

}  // namespace benchdock::host
