// The plugin's parts, and what its ops share.
#pragma once

#include <benchdock/plugin.hpp>

#include "accumulate_n/terms.hpp"

// Hidden, like the SDK's types.
#pragma GCC visibility push(hidden)
namespace accumulate_n {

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

/// The first element of `sum` that no order of adding the inputs gives, or nothing.
std::string find_wrong_sum(std::vector<benchdock::AnyTensor> const& inputs,
                           benchdock::AnyTensor const& sum);

void add_add_n(benchdock::Plugin& plugin);
void add_trials(benchdock::Op& add_n);
void add_accumulate(benchdock::Plugin& plugin);
void add_cuda(benchdock::Plugin& plugin);

}  // namespace accumulate_n
#pragma GCC visibility pop
