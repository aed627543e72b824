// A cut may break a rule that the op does not state. That mostly spoils the shorter lengths too, so
// a wrong length counts only after a right one.
#include "worker/judge/shorter_inputs.hpp"

#include <fmt/format.h>

#include "worker/judge/cpu_allowance.hpp"
#include "worker/judge/op_check.hpp"
#include "worker/judge/planting.hpp"
#include "worker/judge/reshaping.hpp"

namespace benchdock::host {
namespace {

using Answer = GuessedInput::Answer;

struct Cut {
  std::int64_t from;
  std::int64_t to;
};

/// Returns each remainder of a short loop, and the lengths around the ends of blocks.
std::set<std::int64_t> lengths_between(std::int64_t shortest, std::int64_t whole) {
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

bool keeps_patterns(Sizes const& sizes, Cut cut, SizeRules const& rules) {
  return std::ranges::all_of(sizes, [&](auto const& item) {
    auto const& [size, length] = item;
    return size.kind != Size::Kind::length || length != cut.from ||
           (cut.to >= rules.range_of(size).first && rules.keeps_pattern(size, cut.to));
  });
}

void try_cuts_of(std::int64_t whole, Examinee& examinee, HeldValue const& arguments, Seconds time) {
  CpuAllowance const allowance(time);
  auto const sizes = sizes_of(arguments);
  // A few reals are too often ill-conditioned.
  std::int64_t const shortest = examinee.has_integer_outputs() ? 1 : 8;
  auto const cut_to = [&](std::int64_t length) {
    return with_lengths(arguments.raw(), {{whole, length}});
  };
  auto const name_of = [&](std::int64_t length) {
    return fmt::format("a length of {} in place of {}", length, whole);
  };
  std::vector<std::int64_t> right;
  for (auto const length : lengths_between(shortest, whole)) {
    if (!keeps_patterns(sizes, {whole, length}, examinee.rules())) continue;
    if (allowance.is_spent()) break;
    auto guess = examinee.guess_from(cut_to(length));
    auto const answer = examinee.judge(guess);
    if (answer == Answer::right) right.push_back(length);
    if (answer == Answer::wrong && !right.empty() && guess.is_far_from_reference())
      throw Error(BD_WRONG, guess.failure() + ", given " + name_of(length));
  }
  for (auto const length : right) {
    if (allowance.is_spent()) break;
    on_input(name_of(length), [&] { plant_deciding_elements(examinee, cut_to(length), {}); });
  }
}

}  // namespace

void try_shorter_inputs(Examinee& examinee, HeldValue const& arguments, Seconds time) {
  std::set<std::int64_t> wholes;
  for (auto const& [size, length] : sizes_of(arguments)) {
    if (size.kind == Size::Kind::length) wholes.insert(length);
  }
  try {
    CpuAllowance const allowance(2 * time);
    for (auto const whole : wholes) {
      if (!allowance.is_spent()) try_cuts_of(whole, examinee, arguments, time / wholes.size());
    }
  } catch (Error const&) {
    if (!examinee.relies_on_any(Examinee::Reliance::on_values)) throw;
  }
}

}  // namespace benchdock::host
