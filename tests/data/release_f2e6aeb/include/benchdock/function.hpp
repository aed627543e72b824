// Functions as values: make a function from a lambda or an op, or call another plugin's function.
#pragma once

#include <benchdock/detail/lambda.hpp>
#include <benchdock/detail/object.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock {
namespace detail {

template <class Lambda>
class LambdaFunction : public Counted<bd_function, LambdaFunction<Lambda>> {
 public:
  explicit LambdaFunction(Lambda lambda) : lambda_(std::move(lambda)) { this->call = run; }

 private:
  static bd_status run(bd_function* self, bd_value const* arguments, std::int64_t count,
                       bd_receiver receive, void* user) {
    return guard([&] {
      auto const result = detail::invoke(static_cast<LambdaFunction*>(self)->lambda_,
                                         {arguments, static_cast<std::size_t>(count)});
      if (has_failed()) return;
      Row row;
      auto const results = row.view(result);
      succeeded(receive(user, results.begin(), static_cast<std::int64_t>(results.size())));
    });
  }

  Lambda const lambda_;
};

}  // namespace detail

/// A function whose arguments and results are tensors and streams. Copies share one function.
class Function : public detail::Reference<bd_function, BD_FUNCTION> {
 public:
  Function() = default;
  explicit Function(bd_function* raw) : Reference(raw) {}
  explicit Function(bd_value const& value) : Reference(value) {}

  /// Wraps a lambda. Its parameters are scalars, Tensor<T const>, AnyTensor or Stream, or else one
  /// Element. It returns a scalar, an Array, a Stream, one of its parameters, or a tuple or vector
  /// of these. The lambda may be called from several threads at once, so it cannot be `mutable`.
  template <class Lambda, class = decltype(std::function(std::declval<Lambda>()))>
  Function(Lambda lambda) : Reference(new detail::LambdaFunction<Lambda>(std::move(lambda))) {}

  /// Wraps the op "plugin.op". The function takes the op's arguments and returns its outputs, in
  /// their declared order.
  static Function of_op(Name op) {
    bd_function* raw = nullptr;
    if (auto const* table = detail::streams())
      detail::succeeded(table->op_function(op.c_str(), &raw));
    return Function(raw);
  }

  /// Calls the function, and passes its results to `receive(Element)`. The results are valid only
  /// until `receive` returns. `arguments` may have any type that a wrapped lambda may return.
  template <class Given, class Receive>
  void apply(Given const& arguments, Receive receive) const {
    if (detail::has_failed()) return;
    detail::Row row;
    auto const values = row.view(arguments);
    auto const forward = [](void* user, bd_value const* results, std::int64_t count) {
      return detail::guard([&] {
        (*static_cast<Receive*>(user))(Element(results, static_cast<std::size_t>(count)));
      });
    };
    detail::succeeded(raw()->call(raw(), values.begin(), static_cast<std::int64_t>(values.size()),
                                  forward, &receive));
  }

  /// Calls a function that has one result, a scalar or a Stream, and returns that result.
  template <class Result, class... Given>
  Result call_as(Given const&... arguments) const {
    static_assert(!std::is_base_of_v<AnyTensor, Result>, "benchdock: read tensors with apply");
    Result result{};
    apply(std::tie(arguments...), [&](Element results) {
      if (results.size() != 1) {
        detail::raise(BD_ERROR, "expected 1 result, got " + std::to_string(results.size()));
      }
      result = results.get<Result>(0);
    });
    return result;
  }
};

}  // namespace benchdock
#pragma GCC visibility pop
