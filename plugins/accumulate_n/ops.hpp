// The plugin's parts, and what its ops share.
#pragma once

#include <benchdock/plugin.hpp>

#include "accumulate_n/terms.hpp"

// Hidden, like the SDK's types.
#pragma GCC visibility push(hidden)
namespace accumulate_n {

/// The reals come first.
inline constexpr benchdock::DType dtypes[] = {benchdock::dtype_of<float>(),
                                              benchdock::dtype_of<double>(),
                                              benchdock::dtype_of<benchdock::Float16>(),
                                              benchdock::dtype_of<benchdock::BFloat16>(),
                                              benchdock::dtype_of<std::int32_t>(),
                                              benchdock::dtype_of<std::int64_t>()};

/// Calls `visitor(T{})` for the element type. False if the ops do not take it.
template <class Visitor>
bool visit_element(benchdock::DType dtype, Visitor visitor) {
  return benchdock::visit_among<benchdock::Float16, benchdock::BFloat16, float, double,
                                std::int32_t, std::int64_t>(dtype, visitor);
}

/// Refuses a type that the ops do not take.
Type type_of(benchdock::Arguments const& arguments, benchdock::DType dtype);

/// Refuses input `index` unless it has the first one's type and shape.
void require_alike(benchdock::Arguments const& arguments, std::size_t index,
                   benchdock::AnyTensor const& input, benchdock::DType dtype,
                   benchdock::Shape shape);

/// The arguments of `add_n`. The inputs' elements are not read, and may be on a device.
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

/// Calls the function that it is given on each input in turn.
using EachInput = std::function<void(std::function<void(benchdock::AnyTensor const&)> const&)>;

/// Makes the call `wrong` unless some order of adding the inputs gives its output. It goes over
/// the inputs once for each `block` elements.
void judge_sum(benchdock::Outcome const& outcome, EachInput const& inputs, std::size_t block);

/// Reals of both signs over several binades, and integers whose sums wrap.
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
