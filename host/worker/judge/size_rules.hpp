// Learns which lengths and integers an op may be given. A rule is whatever has held for all the
// inputs that its author has made, so some are only coincidences.
#pragma once

#include <map>
#include <set>

#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

/// Names a number that describes an input.
struct Size {
  enum class Kind { integer, length, greatest, sum };  // The last two are of integer elements.

  Kind kind = Kind::integer;
  std::size_t argument = 0;
  std::size_t tensor = 0;  // in a list
  std::size_t axis = 0;

  auto operator<=>(Size const&) const = default;
};

using Sizes = std::map<Size, std::int64_t>;

/// Only the first few tensors of a list are described.
Sizes sizes_of(HeldValue const& arguments);

class SizeRules {
 public:
  void learn_from(Sizes const& sizes);

  /// Returns whether they relate as they always have: one below another, dividing it, and so on.
  bool keeps_relations(Sizes const& sizes) const;

  /// Returns whether the value is like those that the size has had: even, a square, and so on.
  bool keeps_pattern(Size const& size, std::int64_t value) const;

  /// Returns the least and the greatest value that the size has had.
  std::pair<std::int64_t, std::int64_t> range_of(Size const& size) const;

  /// Returns whether the argument's greatest element has always been a length, as that of offsets
  /// is.
  bool holds_offsets(std::size_t argument) const;

 private:
  struct Relation;
  struct Rule {
    Relation const* relation;
    std::vector<Size> sizes;
  };

  static bool is_broken(Rule const& rule, Sizes const& sizes);
  void propose(Rule& rule, Sizes const& sizes);

  std::map<Size, std::set<std::int64_t>> values_;
  std::vector<Rule> rules_;
};

}  // namespace benchdock::host
