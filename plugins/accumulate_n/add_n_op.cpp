// Declares the op `add_n`, with its implementations for the CPU.
#include <fmt/format.h>

#include "accumulate_n/add_n.hpp"
#include "accumulate_n/ops.hpp"

namespace accumulate_n {

namespace bd = benchdock;

Type type_of(bd::Arguments const& arguments, bd::DType dtype) {
  if (dtype == bd::dtype_of<bd::Float16>()) return Type::float16;
  if (dtype == bd::dtype_of<bd::BFloat16>()) return Type::bfloat16;
  if (dtype == bd::dtype_of<float>()) return Type::float32;
  if (dtype == bd::dtype_of<double>()) return Type::float64;
  if (dtype == bd::dtype_of<std::int32_t>()) return Type::int32;
  if (dtype != bd::dtype_of<std::int64_t>()) {
    arguments.refuse("inputs must be float16, bfloat16, float32, float64, int32 or int64, got " +
                     bd::to_string(dtype));
  }
  return Type::int64;
}

void require_alike(bd::Arguments const& arguments, std::size_t index, bd::AnyTensor const& input,
                   bd::DType dtype, bd::Shape shape) {
  if (input.dtype() != dtype) {
    arguments.refuse(fmt::format("inputs[{}] must be {} like inputs[0], got {}", index,
                                 bd::to_string(dtype), bd::to_string(input.dtype())));
  }
  if (input.shape() != shape) {
    arguments.refuse(fmt::format("inputs[{}] must have the shape {} like inputs[0], got {}", index,
                                 to_string(shape), to_string(input.shape())));
  }
}

Job::Job(bd::Arguments const& arguments) {
  auto const inputs = arguments.any_tensors("inputs");
  if (inputs.empty()) arguments.refuse("inputs must hold at least one tensor, got none");
  auto const first = inputs[0];
  dtype_ = first.dtype();
  type_ = type_of(arguments, dtype_);
  shape_.assign(first.shape().begin(), first.shape().end());
  size_ = first.size();
  for (auto const input : inputs) {
    require_alike(arguments, arrays_.size(), input, dtype_, shape_);
    arrays_.push_back(input.data());
  }
}

void add_add_n(bd::Plugin& plugin) {
  auto const read_job = [](bd::Arguments const& arguments) { return Job(arguments); };
  auto& op = plugin
                 .add_op("add_n",
                         "Adds tensors element by element. Integers wrap; float16 and bfloat16 "
                         "add in float32 and round once.")
                 .argument("inputs", bd::kind::tensor.list(),
                           "one or more of one shape and type: float16, bfloat16, float32, "
                           "float64, int32 or int64")
                 .output("sum", bd::kind::tensor, "of the same shape and type")
                 .default_impl("simd")
                 .validate(read_job)
                 .rule([](bd::Outcome const& outcome) {
                   auto const each = [inputs = outcome.any_tensors("inputs")](auto const& visit) {
                     for (auto const input : inputs) visit(input);
                   };
                   judge_sum(outcome, each, 1024);  // 1024 elements' totals stay in the L1 cache.
                 });
  add_trials(op);

  plugin.add_impl("add_n", "reference", read_job, [](bd::Call& call, Job const& job) {
    add_n_reference(job.terms(), job.output(call));
  });
  plugin.add_impl("add_n", "eigen", read_job, [](bd::Call& call, Job const& job) {
    add_n_eigen(job.terms(), job.output(call));
  });
  plugin.add_impl("add_n", "simd", read_job, [](bd::Call& call, Job const& job) {
    add_n_simd(job.terms(), job.output(call), call.threads());
  });
}

}  // namespace accumulate_n
