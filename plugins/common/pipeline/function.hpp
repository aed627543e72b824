// Typed functions from tensors to tensors, as map and filter take them.
#pragma once

#include <functional>
#include <memory>

#include "common/pipeline/error.hpp"
#include "common/pipeline/tensor.hpp"

namespace pipeline {

/// A function with its working memory, for one thread at a time.
class Runner {
 public:
  virtual ~Runner() = default;

  /// Calls the function on arguments that fit its parameters. Assigns the results, and may reuse
  /// their memory.
  virtual void run(Tensor const* arguments, Tensor* results) = 0;

  /// Whether `run_block` is implemented. `run_block` calls the function on `rows` rows of columns,
  /// and never fails.
  virtual bool has_blocks() const { return false; }
  virtual void run_block(void const* const* /*arguments*/, void* const* /*results*/,
                         std::int64_t /*rows*/) {}
};

class Function;
using FunctionPtr = std::shared_ptr<Function const>;

/// A pure function: the same arguments give the same results.
class Function {
 public:
  Function(Spec parameters, Spec results)
      : parameters_(std::move(parameters)), results_(std::move(results)) {}
  virtual ~Function() = default;

  Spec const& parameters() const { return parameters_; }
  Spec const& results() const { return results_; }

  /// Makes a runner, which must not outlive the function.
  virtual std::unique_ptr<Runner> bind(bool optimize) const = 0;

  /// Returns a function that applies this function and then `next`, or null if the two cannot be
  /// fused.
  virtual FunctionPtr then(Function const& /*next*/) const { return nullptr; }

  /// Throws an error that starts with `what`, unless the function accepts arguments of these types.
  void check_takes(Spec const& arguments, char const* what) const;

 private:
  Spec parameters_;
  Spec results_;
};

/// A function whose types are not known in advance. It must resize `results` itself, and may be
/// called from several threads at once.
using Opaque = std::function<void(std::span<Tensor const> arguments, Tuple& results)>;

/// Gives an opaque function declared types. A result that does not fit them causes an error that
/// starts with `name`.
FunctionPtr typed(std::string name, Spec parameters, Spec results, Opaque code);

/// Returns a function that applies `operation` to each number in a tensor of T of this shape.
template <class T, class Operation>
FunctionPtr elementwise(Axes const& shape, Operation operation) {
  using Result = decltype(operation(T()));

  struct Bound final : Runner {
    Bound(Operation const& of, std::int64_t size) : apply(of), row_size(size) {}

    void run(Tensor const* arguments, Tensor* results) override {
      if (arguments->is_scalar()) return results->set(apply(arguments->scalar<T>()));
      void* const out = results->reuse(dtype_of<Result>, arguments->shape());
      transform(arguments->data(), out, arguments->bytes() / sizeof(T));
    }
    bool has_blocks() const override { return row_size >= 0; }
    void run_block(void const* const* arguments, void* const* results, std::int64_t rows) override {
      transform(*arguments, *results, rows * row_size);
    }
    void transform(void const* in, void* out, std::size_t count) const {
      for (std::size_t i = 0; i < count; ++i) {
        static_cast<Result*>(out)[i] = apply(static_cast<T const*>(in)[i]);
      }
    }

    Operation apply;
    std::int64_t row_size;
  };

  struct Elementwise final : Function {
    Elementwise(Axes const& axes, Operation of)
        : Function({type_of<T>(axes)}, {type_of<Result>(axes)}), apply(std::move(of)) {}

    std::unique_ptr<Runner> bind(bool /*optimize*/) const override {
      auto const size =
          is_fixed(parameters()) ? count_bytes(DType::int8, parameters()[0].shape) : -1;
      return std::make_unique<Bound>(apply, size);
    }

    Operation apply;
  };

  return std::make_shared<Elementwise>(shape, std::move(operation));
}

}  // namespace pipeline
