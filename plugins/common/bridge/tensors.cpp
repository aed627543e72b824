// Converts tensors, and functions on tensors, between the SDK and the pipeline library.
#include "common/bridge/bridge.hpp"

namespace bridge {
namespace {

namespace bd = benchdock;

/// The SDK's dtypes, in the order of pipeline::DType.
constexpr bd::DType dtypes[] = {
    {BD_BOOL, 8, 1},    {BD_INT, 8, 1},    {BD_INT, 16, 1},  {BD_INT, 32, 1},  {BD_INT, 64, 1},
    {BD_UINT, 8, 1},    {BD_UINT, 16, 1},  {BD_UINT, 32, 1}, {BD_UINT, 64, 1}, {BD_FLOAT, 16, 1},
    {BD_BFLOAT, 16, 1}, {BD_FLOAT, 32, 1}, {BD_FLOAT, 64, 1}};

pipeline::Shape shape_of(bd::AnyTensor const& tensor) {
  return {tensor.shape().data(), tensor.shape().size()};
}

}  // namespace

pipeline::DType from_sdk(bd::DType dtype) {
  auto const* const found = std::ranges::find(dtypes, dtype);
  if (found == std::end(dtypes))
    pipeline::fail("tensors of {} are not served", bd::to_string(dtype));
  return static_cast<pipeline::DType>(found - dtypes);
}

bd::DType to_sdk(pipeline::DType dtype) { return dtypes[static_cast<int>(dtype)]; }

bd::AnyTensor to_sdk(pipeline::Tensor const& tensor) {
  return {tensor.data(), to_sdk(tensor.dtype()), {tensor.shape().data(), tensor.shape().size()}};
}

pipeline::Tensor borrow(bd::AnyTensor const& tensor) {
  return pipeline::Tensor::borrow(from_sdk(tensor.dtype()), shape_of(tensor), tensor.data());
}

pipeline::Tuple borrow(bd::TensorList<bd::AnyTensor> const& tensors) {
  pipeline::Tuple tuple;
  for (auto const tensor : tensors) tuple.push_back(borrow(tensor));
  return tuple;
}

void assign(pipeline::Tensor& to, bd::AnyTensor const& from) {
  auto* const data = static_cast<char*>(to.reuse(from_sdk(from.dtype()), shape_of(from)));
  std::copy_n(static_cast<char const*>(from.data()), to.bytes(), data);
}

pipeline::Opaque from_sdk(bd::Function const& function, std::string name) {
  return [function, name = std::move(name)](std::span<pipeline::Tensor const> arguments,
                                            pipeline::Tuple& results) {
    auto const receive = [&](bd::Element given) {
      results.resize(given.size());
      for (std::size_t i = 0; i < given.size(); ++i) assign(results[i], given[i]);
    };
    try {
      if (arguments.size() == 1) return function.apply(to_sdk(arguments[0]), receive);
      std::vector<bd::AnyTensor> views;
      views.reserve(arguments.size());
      for (auto const& tensor : arguments) views.push_back(to_sdk(tensor));
      function.apply(views, receive);
    } catch (bd::Error const& error) {
      throw bd::Error(error.status(), name + ": " + error.what());
    }
  };
}

}  // namespace bridge
