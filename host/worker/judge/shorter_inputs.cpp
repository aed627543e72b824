// A cut may break a rule that the op does not state, such as that weights sum to 1. That mostly
// spoils the shorter lengths too, so a wrong length counts only if it lies between two right ones.
#include "worker/judge/shorter_inputs.hpp"

#include <fmt/format.h>

#include "worker/judge/guessed_input.hpp"
#include "worker/judge/input_text.hpp"
#include "worker/judge/op_check.hpp"

namespace benchdock::host {
namespace {

using Answer = GuessedInput::Answer;

struct Cut {
  std::int64_t from;
  std::int64_t to;
};

std::set<std::int64_t> lengths_in(bd_value const& arguments) {
  std::set<std::int64_t> lengths;
  for (auto const& tensor : tensors_in(arguments))
    lengths.insert(tensor.shape().begin(), tensor.shape().end());
  return lengths;
}

void copy_corner(AnyTensor const& from, AnyTensor const& to) {
  auto const row = to.shape().empty() ? 1 : static_cast<std::size_t>(to.shape().back());
  for (std::size_t first = 0; first < to.size(); first += row) {
    std::size_t source = 0;
    for (std::size_t axis = to.shape().size(), rest = first, stride = 1; axis-- > 0;) {
      source += rest % to.shape()[axis] * stride;
      rest /= to.shape()[axis];
      stride *= from.shape()[axis];
    }
    std::copy(element_at(from, source), element_at(from, source + row), element_at(to, first));
  }
}

/// Axes of one length are taken to belong together, so all of them are cut.
HeldValue cut_short(bd_value const& value, Cut cut) {
  if (value.kind == BD_LIST) {
    std::vector<HeldValue> items;
    for (auto const& item : list_items(value)) items.push_back(cut_short(item, cut));
    return HeldValue::list(std::move(items));
  }
  if (value.kind != BD_TENSOR) return {value, Elements::copy};
  AnyTensor const whole(*value.as.tensor);
  std::vector shape(whole.shape().begin(), whole.shape().end());
  std::ranges::replace(shape, cut.from, cut.to);
  auto part = HeldValue::tensor(whole.dtype(), shape);
  copy_corner(whole, AnyTensor(*part.raw().as.tensor));
  return part;
}

/// Returns each remainder of a short loop, and the lengths around the ends of blocks.
std::set<std::int64_t> lengths_below(std::int64_t whole) {
  constexpr std::int64_t shortest = 8;  // A shorter input is too often right by chance.
  constexpr std::int64_t short_loop = 32;
  std::set<std::int64_t> lengths;
  for (auto length = shortest; length < short_loop; ++length) lengths.insert(length);
  for (std::int64_t block = 2; block <= whole; block *= 2) {
    for (auto const end : {block, whole / block * block}) lengths.insert({end - 1, end, end + 1});
  }
  lengths.erase(lengths.begin(), lengths.lower_bound(shortest));
  lengths.erase(lengths.lower_bound(whole), lengths.end());
  return lengths;
}

std::vector<std::int64_t> positive_integers_in(bd_value const& arguments) {
  std::vector<std::int64_t> integers;
  for (auto const& argument : list_items(arguments)) {
    if (argument.kind == BD_INTEGER && argument.as.integer > 0)
      integers.push_back(argument.as.integer);
  }
  return integers;
}

/// Returns whether the length seems to follow from something else in the input: another length that
/// differs by one, a count of bits, or its own offsets.
bool is_tied_down(bd_value const& arguments, std::int64_t whole) {
  auto const lengths = lengths_in(arguments);
  auto const tensors = tensors_in(arguments);
  if (tensors.size() > 1 && (lengths.contains(whole - 1) || lengths.contains(whole + 1)))
    return true;
  return std::ranges::any_of(tensors, [&](AnyTensor const& tensor) {
    auto const bits = whole * static_cast<std::int64_t>(8 * size_of(tensor.dtype()));
    auto const may_count_bits = [&](std::int64_t number) {
      return number > whole && number <= bits;
    };
    return !is_real(tensor.dtype()) && std::ranges::count(tensor.shape(), whole) > 0 &&
           (holds_offsets(tensor, arguments) ||
            std::ranges::any_of(positive_integers_in(arguments), may_count_bits));
  });
}

/// Returns the least length that the input's integers leave for an axis of length `whole`. They may
/// be indices along it, a start and a count, or the sides of a flat matrix.
std::int64_t least_length(bd_value const& arguments, std::int64_t whole) {
  double least = 1;
  auto const make_room_for = [&](double number) {
    if (number <= static_cast<double>(whole)) least = std::max(least, number + 1);
  };
  double sum = 0;
  double product = 1;
  for (auto const integer : positive_integers_in(arguments)) {
    auto const number = static_cast<double>(integer);
    for (double const each : {number, sum += number, product *= number}) make_room_for(each);
  }
  for (auto const& tensor : tensors_in(arguments)) {
    if (is_real(tensor.dtype())) continue;
    if (auto const [low, high] = std::ranges::minmax(numbers_in(tensor)); low >= 0)
      make_room_for(high);
  }
  return static_cast<std::int64_t>(least);
}

/// The length may have to stay a multiple of a number of groups, or of another length.
bool keeps_divisors(bd_value const& arguments, Cut cut) {
  auto numbers = lengths_in(arguments);
  numbers.erase(cut.from);
  std::ranges::copy(positive_integers_in(arguments), std::inserter(numbers, numbers.end()));
  return std::ranges::all_of(
      numbers, [&](std::int64_t number) { return cut.from % number != 0 || cut.to % number == 0; });
}

bool is_fair(bd_value const& arguments, Cut cut, FairValuesByArgument const& known) {
  for (auto const& [argument, fair] : known) {
    for (auto const& tensor : tensors_in(list_items(arguments)[argument])) {
      for (std::size_t axis = 0; axis < tensor.shape().size(); ++axis) {
        if (tensor.shape()[axis] == cut.from && !fair.may_have_length(axis, cut.to)) return false;
      }
    }
  }
  return keeps_divisors(arguments, cut);
}

/// One that is wrong then needs its elements in their places, as for a sentinel at the end.
bool is_right_when_shuffled(bd_call const& like, HeldValue const& arguments,
                            Planting const& planting) {
  GuessedInput guess(like, arguments, planting.answers);
  Random random(planting.seed);
  for (auto const& [argument, fair] : planting.known) {
    if (!fair.must_ascend())
      shuffle_together(tensors_in(guess.input().item(argument).raw()), random);
  }
  return guess.judge() == Answer::right;
}

void try_cuts_of(std::int64_t whole, bd_call const& like, HeldValue const& arguments,
                 Planting planting) {
  CpuAllowance const allowance(std::exchange(planting.time, {}));
  auto const least = least_length(arguments.raw(), whole);
  bool was_right = false;
  for (auto const length : lengths_below(whole)) {
    if (length < least || !is_fair(arguments.raw(), {whole, length}, planting.known)) continue;
    if (allowance.is_spent()) break;
    auto const name = fmt::format("a length of {} in place of {}", length, whole);
    GuessedInput guess(like, cut_short(arguments.raw(), {whole, length}), planting.answers);
    auto const answer = guess.judge();
    if (answer == Answer::wrong && was_right && guess.is_far_from_reference())
      throw Error(BD_WRONG, guess.failure() + ", given " + name);
    if (answer != Answer::right) continue;
    was_right = true;
    on_input(name, [&] { plant_deciding_elements(like, guess.fair(), planting); });
  }
}

}  // namespace

void try_shorter_inputs(bd_call const& like, HeldValue const& arguments, Planting const& planting) {
  auto const wholes = lengths_in(arguments.raw());
  auto each = planting;
  each.time /= std::max<std::size_t>(wholes.size(), 1);
  try {
    CpuAllowance const allowance(2 * planting.time);
    for (auto const whole : wholes) {
      if (!allowance.is_spent() && !is_tied_down(arguments.raw(), whole))
        try_cuts_of(whole, like, arguments, each);
    }
  } catch (Error const&) {
    if (is_right_when_shuffled(like, arguments, planting)) throw;
  }
}

}  // namespace benchdock::host
