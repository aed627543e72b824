// An op call as its caller sees it: set the arguments once, run it often, read the outputs.
#pragma once

#include <benchdock/call.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock {

/// A call whose outputs can be read. They are valid until the call runs again or is destroyed.
class Outcome : public Arguments {
 public:
  using Arguments::Arguments;

  /// Returns an output as a boolean, a number, text, an AnyTensor, or a std::vector of these.
  template <class T>
  T result(Name name) const {
    auto const* const value = detail::host->get_output(raw(), name.c_str());
    if (value != nullptr) return detail::value_as<T>(value, "output", name.c_str());
    detail::succeeded(BD_ERROR);
    return T{};
  }

  template <class T>
  Tensor<T const> result_tensor(Name name) const {
    return result<AnyTensor>(name).as<T const>();
  }

  /// For an op's rule: marks the implementation `wrong` unless `ok`. In a plugin without
  /// exceptions, the rule must return when this returns false.
  bool require(bool ok, std::string_view what) const {
    if (!ok) detail::raise(BD_WRONG, std::string(what));
    return ok;
  }
};

/// Calls any op, by a name such as "plugin.op", or "op" for one of this plugin. The elements of
/// tensor arguments are borrowed, and must outlive each run.
class OpCall : public Outcome {
 public:
  /// Opens a call. With no `impl`, the call uses the running instance's variant if the case's
  /// variants are this op's implementations, and otherwise the op's default.
  explicit OpCall(Name op, Name impl = nullptr) : Outcome(open(op, impl)), owner_(raw()) {}

  OpCall& set(Name name, Value const& value) {
    detail::succeeded(detail::host->set_argument(raw(), name.c_str(), &value.raw()));
    return *this;
  }

  template <class T>
  OpCall& set(Name name, std::initializer_list<T> items) {
    return set(name, Value(items));
  }

  /// Does the untimed set-up now, so that the next `run` does not have to.
  OpCall& prepare() {
    detail::succeeded(detail::host->prepare_call(raw()));
    return *this;
  }

  OpCall& run() {
    detail::succeeded(detail::host->run_call(raw()));
    return *this;
  }

 private:
  struct Close {
    void operator()(bd_call* call) const { detail::host->close_call(call); }
  };

  static bd_call* open(Name op, Name impl) {
    bd_call* call = nullptr;
    detail::succeeded(
        detail::host->open_call(detail::in_full(op.c_str()).c_str(), impl.c_str(), &call));
    return call;
  }

  std::unique_ptr<bd_call, Close> owner_;
};

}  // namespace benchdock
#pragma GCC visibility pop
