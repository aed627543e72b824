// Sampling on the CPU, and judging samples. T is float or double.
#pragma once

#include <string>

#include "truncated_normal/request.hpp"

namespace truncated_normal {

/// What is wrong with the first row that cannot be sampled as T, or nothing. The functions below
/// need a request that has no fault, and an array of request.size() elements.
template <class T>
std::string find_fault(Request const& request);

/// Rejection sampling, one element at a time.
template <class T>
void sample_reference(Request const& request, T* samples);

/// The inverse CDF of element i's own Philox bits, so `threads` never changes the result.
template <class T>
void sample_simd(Request const& request, T* samples, int threads);

/// Why these are not independent samples of the request's distributions, or nothing. Right
/// samples are refused less than once in a billion calls.
template <class T>
std::string find_misfit(Request const& request, T const* samples);

}  // namespace truncated_normal
