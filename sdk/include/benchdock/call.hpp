// An op call as its implementation sees it: arguments to read and outputs to write.
#pragma once

#include <benchdock/tensor.hpp>
#include <benchdock/value.hpp>
#include <limits>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// The arguments of an op call. The worker runtime has checked their kinds against the op's
/// signature.
class Arguments {
 public:
  explicit Arguments(bd_call* call) : call_(call) {}

  /// Whether an optional argument was given.
  bool has(Name name) const {
    auto const* const value = find(name);
    return value != nullptr && value->kind != BD_NONE;
  }

  /// Returns an argument as a boolean, a number, text, an AnyTensor, or a std::vector of these.
  template <class T>
  T get(Name name) const {
    return detail::value_as<T>(find(name), "argument", name.c_str());
  }

  AnyTensor any_tensor(Name name) const { return get<AnyTensor>(name); }

  TensorList<AnyTensor> any_tensors(Name name) const { return list<AnyTensor>(name); }

  /// Returns an argument as a tensor of T. If the tensor has another type, the call is skipped.
  template <class T>
  Tensor<T> tensor(Name name) const {
    auto const any = any_tensor(name);
    return serves<T>(name, any.dtype()) ? Tensor<T>(any.raw()) : Tensor<T>();
  }

  /// Returns an argument as a list of tensors of T. If any has another type, the call is skipped.
  template <class T>
  TensorList<Tensor<T>> tensors(Name name) const {
    for (auto const any : any_tensors(name)) {
      if (!serves<T>(name, any.dtype())) return {};
    }
    return list<Tensor<T>>(name);
  }

  /// How many threads the call may use.
  int threads() const { return detail::host->call_threads(call_); }

  /// Fails the call because its arguments are not valid. The worker runtime puts the op's name
  /// before the message.
  void refuse(std::string_view why) const { detail::raise(BD_ERROR, std::string(why)); }

  /// For plugins built without exceptions: true after a failure or a skip. The callback should then
  /// return.
  bool failed() const { return detail::has_failed(); }

  bd_call* raw() const { return call_; }

 private:
  bd_value const* find(Name name) const { return detail::host->argument(call_, name.c_str()); }

  template <class View>
  TensorList<View> list(Name name) const {
    auto const* const value = find(name);
    if (value != nullptr && value->kind == BD_LIST &&
        (value->count == 0 || value->as.items[0].kind == BD_TENSOR)) {
      return {value->as.items, static_cast<std::size_t>(value->count)};
    }
    detail::raise_unreadable(value, "argument", name.c_str());
    return {};
  }

  template <class T>
  static bool serves(Name name, DType given) {
    if (given != dtype_of<T>()) decline(name, dtype_of<T>(), given);
    return given == dtype_of<T>();
  }

  [[gnu::cold]] static void decline(Name name, DType served, DType given) {
    detail::raise(BD_SKIPPED, "serves " + to_string(served) + ", and \"" + name.c_str() + "\" is " +
                                  to_string(given));
  }

  bd_call* call_;
};

/// The call that an implementation is given: it reads the arguments and writes the outputs.
class Call : public Arguments {
 public:
  using Arguments::Arguments;

  /// Returns uninitialised memory for a tensor output. The memory is reused between runs. If the
  /// output is a list, each use appends one item.
  AnyTensor output(Name name, DType dtype, Shape shape) const {
    bd_tensor const* tensor = nullptr;
    auto const rank = static_cast<std::int32_t>(shape.size());
    auto const status =
        detail::host->allocate_output(raw(), name.c_str(), dtype, rank, shape.data(), &tensor);
    return detail::succeeded(status) ? AnyTensor(*tensor) : AnyTensor();
  }

  template <class T>
  Tensor<T> output(Name name, Shape shape) const {
    auto const any = output(name, dtype_of<T>(), shape);
    return failed() ? Tensor<T>() : Tensor<T>(any.raw());
  }

  /// Sets an output that is not written in place: a number, text, a stream, or a tensor to copy.
  void set_output(Name name, Value const& value) const {
    detail::succeeded(detail::host->set_output(raw(), name.c_str(), &value.raw()));
  }

  /// Skips the call, for valid arguments that this implementation does not support.
  void skip(std::string_view why) const { detail::raise(BD_SKIPPED, std::string(why)); }

  /// The device's stream, for an implementation on a GPU.
  void* stream() const { return detail::host->call_stream(raw()); }
};

}  // namespace benchdock
#pragma GCC visibility pop
