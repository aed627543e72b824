// A tensor, or a list of them, with the types and shapes of another and newly drawn elements.
#pragma once

#include <benchdock/random.hpp>
#include <benchdock/value.hpp>
#include <functional>

#pragma GCC visibility push(hidden)
namespace benchdock::detail {

using DrawElement = std::function<double(Random&, bool is_real)>;

class Redrawn {
 public:
  /// Anything but a tensor is kept as it is.
  Redrawn(bd_value const& like, Random& random, DrawElement const& draw)
      : value_(redraw(like, random, draw)) {}

  Value const& value() const { return value_; }

 private:
  /// Integers saturate, as a cast from outside their range would be undefined.
  template <class T>
  static T to_element(double number) {
    if constexpr (std::is_integral_v<T>) {
      using Limits = std::numeric_limits<T>;
      if (number <= static_cast<double>(Limits::min())) return Limits::min();
      return number >= static_cast<double>(Limits::max()) ? Limits::max() : static_cast<T>(number);
    } else {
      return T(static_cast<decltype(widen(T{}))>(number));
    }
  }

  [[gnu::cold]] Value redraw(bd_value const& like, Random& random, DrawElement const& draw) {
    if (like.kind == BD_LIST) {
      std::vector<Value> items;
      items.reserve(static_cast<std::size_t>(like.count));
      for (std::int64_t i = 0; i < like.count; ++i) {
        items.push_back(redraw(like.as.items[i], random, draw));
      }
      return items;
    }
    if (like.kind != BD_TENSOR) return like;
    AnyTensor const tensor(*like.as.tensor);
    void* const data = memory_.emplace_back(tensor.bytes() + 1).data();
    visit_dtype(tensor.dtype(), [&](auto type) {
      using T = decltype(type);
      for (T& element : Tensor<T>(static_cast<T*>(data), tensor.shape())) {
        element = to_element<T>(draw(random, is_real(tensor.dtype())));
      }
    });
    return AnyTensor(data, tensor.dtype(), tensor.shape());
  }

  std::vector<std::vector<std::byte>> memory_;
  Value value_;
};

}  // namespace benchdock::detail
#pragma GCC visibility pop
