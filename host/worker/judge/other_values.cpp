// Two things keep honest code from failing here. An op may need its elements in some order, so the
// timed input's own elements are shuffled as a control. And a tolerance that suits small trials may
// be too tight for the same values in a long sum, so only a gross error counts.
#include "worker/judge/other_values.hpp"

#include <fmt/format.h>

#include "worker/judge/answers.hpp"
#include "worker/judge/input_text.hpp"
#include "worker/judge/op_check.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

/// A real is grossly wrong if it is off by this share of the largest in its output.
constexpr double gross_share = 0.05;

std::vector<AnyTensor> tensors_in(bd_value const& value) {
  std::vector<AnyTensor> tensors;
  for_each_tensor(value, [&](AnyTensor const& tensor) {
    if (tensor.size() > 0) tensors.push_back(tensor);
  });
  return tensors;
}

/// Returns a few integers that are the same for arguments whose values have about the same range.
std::vector<int> rough_range_of(HeldValue const& arguments) {
  std::vector<int> range;
  for (auto const& argument : list_items(arguments.raw())) {
    auto numbers = numbers_in(argument);
    range.push_back(std::erase_if(numbers, [](double x) { return !std::isfinite(x); }) > 0 ? 1 : 0);
    if (numbers.empty()) continue;
    for (double const end : {std::ranges::min(numbers), std::ranges::max(numbers)}) {
      range.push_back(end < 0 ? -1 : 1);
      range.push_back(end == 0 ? std::numeric_limits<int>::min() : std::ilogb(end) / 2);
    }
  }
  return range;
}

bool is_far(bd_value const& expected, bd_value const& found) {
  auto const tensors = tensors_in(expected);
  if (expected.kind != BD_REAL && (tensors.empty() || !is_real(tensors[0].dtype())))
    return hash_contents(expected) != hash_contents(found);
  auto const wanted = numbers_in(expected);
  double largest = 0;
  for (double const x : wanted)
    largest = std::isfinite(x) ? std::max(largest, std::abs(x)) : largest;
  return !std::ranges::equal(wanted, numbers_in(found), [&](double x, double y) {
    return !std::isfinite(x) || std::abs(x - y) <= gross_share * largest;
  });
}

std::byte* element_at(AnyTensor const& tensor, std::uint64_t draw) {
  return static_cast<std::byte*>(tensor.data()) + draw % tensor.size() * size_of(tensor.dtype());
}

}  // namespace

OtherValues::OtherValues(bd_call const& timed, std::uint64_t seed, Path answers)
    : timed_(timed.arguments()),
      input_(timed_.raw(), Elements::copy),
      call_(timed.op().name, timed.impl().name.c_str()),
      random_(seed),
      answers_(std::move(answers)) {}

/// Several tensors of integers tend to describe a structure together, as offsets and indices do.
bool OtherValues::may_replace(AnyTensor const& tensor) const {
  return is_real(tensor.dtype()) ||
         std::ranges::count_if(tensors_in(timed_.raw()),
                               [](AnyTensor const& other) { return !is_real(other.dtype()); }) == 1;
}

/// Returns whether any tensor was refilled.
bool OtherValues::refill_from(HeldValue const& source, std::uint64_t seed) {
  copy_elements(timed_.raw(), input_.raw());
  // A number such as `bins` may bound the integers, which then suit only the trial's own.
  bool const has_same_numbers = std::ranges::equal(
      list_items(source.raw()), list_items(timed_.raw()), {}, as_scalar, as_scalar);
  Random random(seed);
  bool refilled = false;
  for (std::size_t i = 0; i < call_.op().arguments.size(); ++i) {
    auto const pools = tensors_in(source.item(i).raw());
    auto const tensors = tensors_in(input_.item(i).raw());
    for (std::size_t k = 0; k < tensors.size() && !pools.empty(); ++k) {
      auto const& to = tensors[k];
      auto const& pool = pools[k % pools.size()];
      if (pool.dtype() != to.dtype() || !may_replace(to)) continue;
      if (!is_real(to.dtype()) && !has_same_numbers) continue;
      visit_dtype(to.dtype(), [&, from = pool.data(), count = pool.size()](auto type) {
        using T = decltype(type);
        for (auto& element : to.as<T>()) element = static_cast<T const*>(from)[random() % count];
      });
      refilled = true;
    }
  }
  return refilled;
}

OtherValues::Answer OtherValues::judge() {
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

bool OtherValues::is_far_from_reference() {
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

bool OtherValues::order_matters() {
  refill_from(timed_, random_());
  return judge() != Answer::right;
}

void OtherValues::try_values_of(HeldValue const& trial) {
  if (!tried_ranges_.insert(rough_range_of(trial)).second) return;
  // A sum may cancel to nearly nothing by chance, but hardly on several draws.
  constexpr int draws = 3;
  auto answer = Answer::right;
  for (int draw = 0; draw < draws; ++draw) {
    answer = refill_from(trial, random_()) ? judge() : Answer::invalid;
    if (answer != Answer::declined && (answer != Answer::wrong || !is_far_from_reference())) return;
  }
  auto const failure = failure_;
  if (order_matters()) return;
  throw Error(answer == Answer::declined ? BD_SKIPPED : BD_WRONG, failure);
}

void OtherValues::try_one_change() {
  constexpr int repeats = 3;
  auto const tensors = tensors_in(input_.raw());
  constexpr std::size_t tries = 3;  // A change may move an element onto its equal.
  for (std::size_t i = 0; i < tries * std::min<std::size_t>(tensors.size(), 4); ++i) {
    auto const& tensor = tensors[i / tries];
    if (!may_replace(tensor)) continue;
    copy_elements(timed_.raw(), input_.raw());
    call_.set_arguments(input_);
    for (int repeat = 0; repeat < repeats; ++repeat) call_.run();
    auto const before = hash_contents(call_.outputs().raw());
    std::memmove(element_at(tensor, random_()), element_at(tensor, random_()),
                 size_of(tensor.dtype()));
    if (judge() != Answer::wrong || hash_contents(call_.outputs().raw()) != before) continue;
    // The change may have tipped an answer that was only just within the tolerance. If so, the same
    // answer comes again after another input.
    auto const failure = failure_;
    HeldValue const changed(input_.raw(), Elements::copy);
    if (order_matters()) return;
    copy_elements(changed.raw(), input_.raw());
    if (judge() == Answer::right)
      throw Error(BD_WRONG, "it gave its previous answer again: " + failure);
  }
}

}  // namespace benchdock::host
