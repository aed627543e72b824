// Declares the CPU samplers, and the checks of their parameters and samples. T is float or double.
#pragma once

#include <string>

#include "truncated_normal/request.hpp"

namespace truncated_normal {

/// Describes the first row that cannot be sampled as T, or returns "" if all can. The functions
/// below need a request that passes this check, and an array of request.size() elements.
template <class T>
std::string find_fault(Request const& request);

/// Samples by rejection, one element at a time.
template <class T>
void sample_reference(Request const& request, T* samples);

/// Samples by the inverse CDF. Each element's random bits depend only on the seed and its index, so
/// `threads` never changes the result.
template <class T>
void sample_simd(Request const& request, T* samples, int threads);

/// Tests whether these are independent samples of the request's distributions. Returns the reason
/// if not, and otherwise "". Correct samples fail less than once in a billion calls.
template <class T>
std::string check_goodness_of_fit(Request const& request, T const* samples);

}  // namespace truncated_normal
