// Calls a lambda on an element's parts, and views what it returns as an element.
#pragma once

#include <benchdock/element.hpp>
#include <functional>
#include <tuple>

#pragma GCC visibility push(hidden)
namespace benchdock::detail {

template <class T>
inline constexpr bool is_scalar =
    std::is_arithmetic_v<T> || std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;

template <class T, class = void>
inline constexpr bool is_tuple = false;
template <class T>
inline constexpr bool is_tuple<T, std::void_t<decltype(std::tuple_size<T>::value)>> = true;

template <class Signature>
struct Invoker;

template <class Result, class... Parameters>
struct Invoker<std::function<Result(Parameters...)>> {
  /// Calls the lambda with the element's parts. Without exceptions, a part of the wrong type
  /// records an error, and the lambda is not called.
  template <class Lambda, std::size_t... Index>
  static std::decay_t<Result> unpack(Lambda& lambda, [[maybe_unused]] Element element,
                                     std::index_sequence<Index...> /*indices*/) {
    std::tuple<std::decay_t<Parameters>...> arguments{
        element.get<std::decay_t<Parameters>>(Index)...};
    if (has_failed()) return std::decay_t<Result>();
    return std::apply(lambda, std::move(arguments));
  }

  template <class Lambda>
  static std::decay_t<Result> call(Lambda& lambda, Element element) {
    if constexpr (std::is_same_v<std::tuple<std::decay_t<Parameters>...>, std::tuple<Element>>) {
      return lambda(element);
    } else {
      if (element.size() != sizeof...(Parameters)) {
        raise(BD_ERROR, "the function takes " + counted(sizeof...(Parameters), "argument") +
                            ", and was given " + std::to_string(element.size()));
      }
      return unpack(lambda, element, std::index_sequence_for<Parameters...>());
    }
  }
};

/// Calls a lambda on an element. The lambda takes either the whole Element, or one parameter for
/// each part, converted by Element::get.
template <class Lambda>
auto invoke(Lambda& lambda, Element element) {
  return Invoker<decltype(std::function(lambda))>::call(lambda, element);
}

/// Flattens a C++ result into an Element. The result is a scalar, a tensor or a stream, or a tuple,
/// vector or Element of these.
class Row {
 public:
  /// The returned view is valid while `result` lives, and until the next call of `view`.
  template <class Result>
  Element view(Result const& result) {
    size_ = 0;
    add(result);
    // The pointers are set last, because adding an item may move the tensors.
    for (std::size_t i = 0; i < size_; ++i) {
      if (values()[i].kind == BD_TENSOR) values()[i].as.tensor = tensors() + i;
    }
    return {values(), size_};
  }

 private:
  static constexpr std::size_t few = 4;  // Rows up to this size cost no allocation.

  template <class T>
  void add(T const& item) {
    if constexpr (is_scalar<T>) {
      add(AnyTensor(&item, dtype_of<T>(), {}));
    } else if constexpr (std::is_base_of_v<AnyTensor, T>) {
      push(bd_value{BD_TENSOR, 0, 0, {}}, item.raw());
    } else if constexpr (std::is_same_v<T, bd_value>) {
      push(item, item.kind == BD_TENSOR ? *item.as.tensor : bd_tensor{});
    } else if constexpr (reads_itself<T>) {
      add(item.to_value());
    } else if constexpr (is_tuple<T>) {
      std::apply([&](auto const&... items) { (this->add(items), ...); }, item);
    } else if constexpr (std::is_same_v<T, Element> ||
                         (is_vector<T> && !std::is_same_v<T, std::vector<bool>>)) {
      for (auto const& inner : item) add(inner);
    } else {
      static_assert(never<T>, "benchdock: a result is a scalar, a tensor, a stream, or several");
    }
  }

  void push(bd_value const& value, bd_tensor const& tensor) {
    if (size_ >= few && size_ >= more_values_.size()) {
      if (more_values_.empty()) {
        more_values_.assign(few_values_, few_values_ + few);
        more_tensors_.assign(few_tensors_, few_tensors_ + few);
      }
      more_values_.resize(2 * size_);
      more_tensors_.resize(2 * size_);
    }
    values()[size_] = value;
    tensors()[size_++] = tensor;
  }

  bd_value* values() { return more_values_.empty() ? few_values_ : more_values_.data(); }
  bd_tensor* tensors() { return more_tensors_.empty() ? few_tensors_ : more_tensors_.data(); }

  std::size_t size_ = 0;
  bd_value few_values_[few];
  bd_tensor few_tensors_[few];
  std::vector<bd_value> more_values_;
  std::vector<bd_tensor> more_tensors_;
};

/// Returns the part types of a scalar, or of a tuple of scalars.
template <class Result>
Parts parts_of() {
  if constexpr (is_scalar<Result>) {
    return {part<Result>()};
  } else if constexpr (is_tuple<Result>) {
    return std::apply([](auto... items) { return Parts{parts_of<decltype(items)>()[0]...}; },
                      Result{});
  } else {
    static_assert(never<Result>, "benchdock: a stream of tensors must be given its Parts");
    return {};
  }
}

}  // namespace benchdock::detail
#pragma GCC visibility pop
