// Learns, from the inputs that an op's author has made, what else each argument's tensors may hold.
#pragma once

#include <map>
#include <set>

#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

/// What all those inputs have shown of one argument.
struct FairValues {
  static constexpr std::size_t max_alphabet = 256;

  bool is_real = false;
  bool has_ties = false;
  bool was_distinct = false;  // on purpose
  bool was_ascending = false;
  bool was_unordered = false;
  bool has_nan = false;
  /// The least and the greatest finite element.
  double least = std::numeric_limits<double>::infinity();
  double greatest = -least;
  /// The different finite elements. It stops growing once it has more than `max_alphabet`.
  std::set<double> elements;
  /// The indices of the arguments that are numbers, and have been found among its elements.
  std::set<std::size_t> keys;
  std::size_t most_elements = 0;

  bool must_differ() const { return was_distinct && !has_ties; }
  bool must_ascend() const { return was_ascending && !was_unordered; }
  /// The elements of such a tensor, as of a permutation, can only be moved.
  bool is_shuffled_set() const { return must_differ() && !must_ascend(); }
  bool has_alphabet() const { return has_ties && elements.size() <= max_alphabet; }
};

/// Has an item for each of the op's arguments that has had tensors, by its index.
using FairValuesByArgument = std::map<std::size_t, FairValues>;

void learn_from(HeldValue const& arguments, FairValuesByArgument& known);

/// Random reals lack ties only by chance. But integers that have never had one may be unique keys
/// into another of the op's tensors.
bool may_be_unique_keys(std::size_t argument, FairValuesByArgument const& known);
bool repeats_a_key(HeldValue const& arguments, FairValuesByArgument const& known);

/// Sorts a changed tensor if its argument must ascend, and parts equal integers if it has had none.
void restore_order(AnyTensor const& tensor, FairValues const& fair);

/// Returns the value if it is an integer or a real.
std::optional<double> number_of(bd_value const& value);

}  // namespace benchdock::host
