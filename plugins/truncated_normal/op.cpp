// Declares the op `sample`, with its implementations for the CPU.
#include "truncated_normal/op.hpp"

#include <fmt/format.h>

#include "truncated_normal/sample.hpp"

namespace truncated_normal {
namespace {

namespace bd = benchdock;

bd::DType read_dtype(bd::Arguments const& arguments) {
  auto const name = arguments.get<std::string_view>("dtype");
  if (name != "float32" && name != "float64") {
    arguments.refuse(fmt::format("dtype must be float32 or float64, got \"{}\"", name));
  }
  return name == "float32" ? bd::dtype_of<float>() : bd::dtype_of<double>();
}

Parameter::Type read_type(bd::Arguments const& arguments, char const* name) {
  auto const tensor = arguments.any_tensor(name);
  if (tensor.holds<float>()) return Parameter::Type::float32;
  if (tensor.holds<std::int32_t>()) return Parameter::Type::int32;
  if (tensor.holds<std::int64_t>()) return Parameter::Type::int64;
  if (!tensor.holds<double>()) {
    arguments.refuse(fmt::format("{} must be float32, float64, int32 or int64, got {}", name,
                                 bd::to_string(tensor.dtype())));
  }
  return Parameter::Type::float64;
}

/// Returns how many leading axes of `shape` the parameter varies along; 0 for a single number.
std::size_t read_axes(bd::Arguments const& arguments, char const* name, bd::Shape shape) {
  auto const own = arguments.any_tensor(name).shape();
  if (own.size() <= shape.size() && own == bd::Shape(shape.data(), own.size())) return own.size();
  if (own != bd::Shape{1}) {
    arguments.refuse(
        fmt::format("{} must be one number or have the leading axes of the shape {}, got shape {}",
                    name, to_string(shape), to_string(own)));
  }
  return 0;
}

void validate(bd::Arguments const& arguments) {
  Job const job(arguments);
  bd::visit_among<float, double>(job.dtype, [&](auto type) {
    auto const fault = find_fault<decltype(type)>(job.request);
    if (!fault.empty()) arguments.refuse(fault);
  });
}

void judge(bd::Outcome const& outcome) {
  Job const job(outcome);
  auto const samples = outcome.result<bd::AnyTensor>("samples");
  outcome.require(samples.dtype() == job.dtype && samples.shape() == job.shape,
                  fmt::format("samples: expected {} of shape {}, found {} of shape {}",
                              bd::to_string(job.dtype), bd::to_string(job.shape),
                              bd::to_string(samples.dtype()), to_string(samples.shape())));
  bd::visit_among<float, double>(job.dtype, [&](auto type) {
    auto const failure =
        check_goodness_of_fit(job.request, samples.as<decltype(type) const>().data());
    outcome.require(failure.empty(), failure);
  });
}

Job read_job(bd::Call const& call) { return Job(call); }

}  // namespace

Job::Job(bd::Arguments const& arguments)
    : shape(arguments.get<std::vector<std::int64_t>>("shape")), dtype(read_dtype(arguments)) {
  if (!bd::Shape(shape).fits(dtype)) {
    arguments.refuse("shape must have no negative length and under 2^63 bytes, got " +
                     bd::to_string(shape));
  }
  auto const count = [&](std::size_t from, std::size_t to) {
    return static_cast<std::int64_t>(bd::Shape(shape.data() + from, to - from).count());
  };

  // A row ends wherever one of the parameters changes.
  std::size_t row_axes = 0;
  for (char const* name : {"mean", "stddev", "min", "max"}) {
    row_axes = std::max(row_axes, read_axes(arguments, name, shape));
  }
  auto const parameter = [&](char const* name) {
    return Parameter{arguments.any_tensor(name).data(), read_type(arguments, name),
                     count(read_axes(arguments, name, shape), row_axes)};
  };
  request = {count(0, row_axes),
             count(row_axes, shape.size()),
             {parameter("mean"), parameter("stddev"), parameter("min"), parameter("max")},
             static_cast<std::uint64_t>(arguments.get<std::int64_t>("seed"))};
}

void add_op(bd::Plugin& plugin) {
  auto& op = plugin
                 .add_op("sample",
                         "Draws from normal distributions cut to [min, max]. Each parameter is one "
                         "number, or has the shape of the leading axes of `shape`.")
                 .argument("shape", bd::kind::integer.list(), "of the output")
                 .argument("mean", bd::kind::tensor, "before the cut; finite", 0.0)
                 .argument("stddev", bd::kind::tensor, "before the cut; positive and finite", 1.0)
                 .argument("min", bd::kind::tensor, "an absolute value, or -inf", -2.0)
                 .argument("max", bd::kind::tensor, "an absolute value above min, or inf", 2.0)
                 .argument("seed", bd::kind::integer, "the same seed gives the same samples", 0)
                 .argument("dtype", bd::kind::text, "float32 or float64", "float32")
                 .output("samples", bd::kind::tensor, "finite, and within their bounds")
                 .default_impl("simd")
                 .validate(validate)
                 .rule(judge);
  add_trials(op);

  plugin.add_impl("sample", "reference", read_job, [](bd::Call& call, Job const& job) {
    job.run(call, [](Request const& request, auto* out) { sample_reference(request, out); });
  });
  plugin.add_impl("sample", "simd", read_job, [](bd::Call& call, Job const& job) {
    job.run(call,
            [&](Request const& request, auto* out) { sample_simd(request, out, call.threads()); });
  });
}

}  // namespace truncated_normal
