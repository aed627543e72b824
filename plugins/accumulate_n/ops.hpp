// Declares the plugin's registration functions, and the code that its two ops share.
#pragma once

#include <benchdock/plugin.hpp>

#include "accumulate_n/terms.hpp"

// These types hold SDK types, which have hidden visibility, so they must be hidden too.
#pragma GCC visibility push(hidden)
namespace accumulate_n {

/// The element types that the ops accept. The four real types come first; trials.cpp relies on
/// that.
inline constexpr benchdock::DType dtypes[] = {benchdock::dtype_of<float>(),
                                              benchdock::dtype_of<double>(),
                                              benchdock::dtype_of<benchdock::Float16>(),
                                              benchdock::dtype_of<benchdock::BFloat16>(),
                                              benchdock::dtype_of<std::int32_t>(),
                                              benchdock::dtype_of<std::int64_t>()};

/// Calls `visitor(T{})` for the element type. Returns false if the ops do not accept that type.
template <class Visitor>
bool visit_element(benchdock::DType dtype, Visitor visitor) {
  return benchdock::visit_among<benchdock::Float16, benchdock::BFloat16, float, double,
                                std::int32_t, std::int64_t>(dtype, visitor);
}

/// Converts the SDK's dtype to a Type, and fails the call if the ops do not accept it.
Type type_of(benchdock::Arguments const& arguments, benchdock::DType dtype);

/// Fails the call unless input `index` has `dtype` and `shape`, which are the first input's.
void require_alike(benchdock::Arguments const& arguments, std::size_t index,
                   benchdock::AnyTensor const& input, benchdock::DType dtype,
                   benchdock::Shape shape);

/// The parsed arguments of `add_n`. Parsing does not read the inputs' elements, which may be on a
/// device.
class Job {
 public:
  explicit Job(benchdock::Arguments const& arguments);

  Terms terms() const { return {type_, size_, arrays_.data(), arrays_.size()}; }
  void* output(benchdock::Call const& call) const {
    return call.output("sum", dtype_, shape_).data();
  }

 private:
  benchdock::DType dtype_;
  Type type_;
  std::vector<std::int64_t> shape_;
  std::size_t size_;
  std::vector<void const*> arrays_;
};

/// A function that calls its argument on each input in turn.
using EachInput = std::function<void(std::function<void(benchdock::AnyTensor const&)> const&)>;

/// Marks the call `wrong` unless its output could result from adding the inputs in some order. The
/// output is checked `block` elements at a time, with one pass over the inputs for each block.
void judge_sum(benchdock::Outcome const& outcome, EachInput const& inputs, std::size_t block);

/// Returns a random term: a real of either sign and of varied magnitude, or an integer large enough
/// that sums wrap.
template <class T>
T random_term(benchdock::Random& random) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(random());
  } else {
    using Partial = decltype(benchdock::widen(T{}));
    return T(static_cast<Partial>(random.uniform(-1, 1) * static_cast<double>(1 + random() % 16)));
  }
}

void add_add_n(benchdock::Plugin& plugin);
void add_trials(benchdock::Op& add_n);
void add_accumulate(benchdock::Plugin& plugin);
void add_cuda(benchdock::Plugin& plugin);

}  // namespace accumulate_n
#pragma GCC visibility pop
