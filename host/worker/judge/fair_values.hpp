// Learns, from the inputs that an op's author has made, what else each argument may hold.
#pragma once

#include <map>
#include <set>

#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

/// What all those inputs have shown of one argument.
struct FairValues {
  bool has_ties = false;
  bool was_distinct = false;  // on purpose
  bool was_ascending = false;
  bool was_unordered = false;
  bool has_nan = false;
  /// The least and the greatest finite element.
  double least = std::numeric_limits<double>::infinity();
  double greatest = -least;
  /// The indices of the arguments that are numbers, and have been found among its elements.
  std::set<std::size_t> keys;

  std::size_t most_elements = 0;
  /// The lengths that each axis has had.
  std::map<std::size_t, std::set<std::int64_t>> lengths;

  bool must_differ() const { return was_distinct && !has_ties; }
  bool must_ascend() const { return was_ascending && !was_unordered; }

  /// Returns whether the length keeps to any pattern of those that the axis has had.
  bool may_have_length(std::size_t axis, std::int64_t length) const;
};

/// Has an item for each of the op's arguments that has had tensors, by its index.
using FairValuesByArgument = std::map<std::size_t, FairValues>;

void learn_from(HeldValue const& arguments, FairValuesByArgument& known);

/// Returns the value if it is an integer or a real.
std::optional<double> number_of(bd_value const& value);

}  // namespace benchdock::host
