// Reads and rearranges the elements of tensors of any type.
#pragma once

#include <benchdock/random.hpp>

#include "worker/runtime/held_value.hpp"

namespace benchdock::host {

/// Only this many elements at the start of a tensor are studied one by one.
inline constexpr std::size_t max_sample = std::size_t{1} << 18U;

/// Returns the value's tensors, without the empty ones.
std::vector<AnyTensor> tensors_in(bd_value const& value);
std::size_t count_elements(bd_value const& value);

/// These return whether the value is such a number, or has one anywhere inside.
bool holds_reals(bd_value const& value);
bool holds_integers(bd_value const& value);

/// Returns the least and the greatest finite element. Without one, the least is the greater.
std::pair<double, double> range_of(AnyTensor const& tensor);
double sum_of(AnyTensor const& tensor);
/// Returns the least and the greatest value of the tensor's type.
std::pair<double, double> limits_of(AnyTensor const& tensor);

std::byte* element_at(AnyTensor const& tensor, std::size_t index);
void fill_elements(AnyTensor const& tensor, std::size_t begin, std::size_t end, double value);
void swap_elements(AnyTensor const& tensor, std::size_t one, std::size_t other);
void sort_elements(AnyTensor const& tensor);

HeldValue with_reals_scaled(HeldValue const& arguments, double factor);

/// Puts the elements of tensors of one size in one random order. None keeps its place.
void shuffle_together(std::vector<AnyTensor> const& tensors, Random& random);

/// Returns whether the elements rise along the tensor, and are too many to do so by chance.
bool is_ascending(AnyTensor const& tensor);

/// Returns whether some elements are equal. For reals, that must be too common to come from
/// rounding. Only the start of a long tensor is looked at.
bool has_ties(AnyTensor const& tensor);

/// Returns whether these are integers that all differ, although chance would have made some equal.
bool is_distinct_on_purpose(AnyTensor const& tensor);

}  // namespace benchdock::host
