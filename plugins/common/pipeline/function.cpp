// Checks the arguments of functions, and the results of opaque ones.
#include "common/pipeline/function.hpp"

#include <algorithm>

namespace pipeline {
namespace {

class Typed final : public Function {
 public:
  Typed(std::string name, Spec parameters, Spec results, Opaque code)
      : Function(std::move(parameters), std::move(results)),
        name_(std::move(name)),
        code_(std::move(code)) {}

  std::unique_ptr<Runner> bind(bool /*optimize*/) const override {
    return std::make_unique<Bound>(*this);
  }

 private:
  struct Bound final : Runner {
    explicit Bound(Typed const& of) : function(of) {}

    void run(Tensor const* arguments, Tensor* results) override {
      given.clear();
      function.code_({arguments, function.parameters().size()}, given);
      if (!fits(given, function.results())) {
        fail("{}: expected the results {}, got {}", function.name_, to_string(function.results()),
             to_string(spec_of(given)));
      }
      std::move(given.begin(), given.end(), results);
    }

    Typed const& function;
    Tuple given;
  };

  std::string name_;
  Opaque code_;
};

}  // namespace

void Function::check_takes(Spec const& arguments, char const* what) const {
  if (!fits(arguments, parameters_)) {
    fail("{}: the function takes {}, and is given {}", what, to_string(parameters_),
         to_string(arguments));
  }
}

FunctionPtr typed(std::string name, Spec parameters, Spec results, Opaque code) {
  return std::make_shared<Typed>(std::move(name), std::move(parameters), std::move(results),
                                 std::move(code));
}

}  // namespace pipeline
