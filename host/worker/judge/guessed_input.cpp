// A tolerance that suits an op's own values may be too tight for others, as in a long sum, so only
// a gross error in a real counts.
#include "worker/judge/guessed_input.hpp"

#include <cfenv>

#include "worker/judge/answers.hpp"
#include "worker/judge/elements.hpp"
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

bool has_nan(bd_value const& value) {
  return std::ranges::any_of(numbers_in(value), [](double x) { return std::isnan(x); });
}

}  // namespace

GuessedInput::GuessedInput(bd_call const& like, HeldValue fair, Path answers)
    : fair_(std::move(fair)),
      input_(fair_.raw(), Elements::copy),
      call_(like.op().name, like.impl().name.c_str()),
      answers_(std::move(answers)) {}

GuessedInput::Answer GuessedInput::judge() {
  if (!is_valid_input(call_.op(), input_)) return Answer::invalid;
  call_.set_arguments(input_);
  auto status = guarded([&] { call_.run(); });
  if (status == BD_SKIPPED || status == BD_ERROR) {
    failure_ = last_failure();
    return status == BD_SKIPPED ? Answer::declined : Answer::failed;
  }
  if (status == BD_OK) status = guarded([&] { verify(call_, answers_); });
  failure_ = last_failure();
  return status == BD_OK ? Answer::right : status == BD_WRONG ? Answer::wrong : Answer::invalid;
}

bool gives_proper_answer(bd_call& reference) {
  std::feclearexcept(FE_ALL_EXCEPT);
  return guarded([&] { reference.run(); }) == BD_OK &&
         (std::fetestexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW) == 0 ||
          has_nan(reference.arguments().raw()));
}

bool GuessedInput::is_far_from_reference() {
  bd_call reference(call_.op().name, "reference");
  reference.set_arguments(input_);
  // Nor is an input fair on which the reference fails its own rule.
  if (!gives_proper_answer(reference) || guarded([&] { verify(reference, answers_); }) != BD_OK)
    return false;
  auto const expected = reference.outputs();
  auto const found = call_.outputs();
  return !std::ranges::equal(list_items(expected.raw()), list_items(found.raw()),
                             std::not_fn(is_far));
}

}  // namespace benchdock::host
