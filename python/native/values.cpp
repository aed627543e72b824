// The usual types are handled here, for speed. benchdock/_arrays.py turns all others into those.
#include "values.hpp"

#include <pybind11/numpy.h>

#include <benchdock/tensor.hpp>
#include <map>

namespace benchdock::python {
namespace {

/// The start of DLPack's DLManagedTensorVersioned. The older DLManagedTensor starts with the
/// tensor.
struct VersionedTensor {
  std::uint32_t major;
  std::uint32_t minor;
  void* context;
  void (*deleter)(VersionedTensor*);
  std::uint64_t flags;
  bd_tensor tensor;
};

constexpr std::int32_t pinned_memory = 3;  // DLPack's kDLCUDAHost, which the CPU can read

py::object arrays(char const* function) {
  return py::module_::import("benchdock._arrays").attr(function);
}

py::dtype numpy_type(DType dtype) {
  static auto* const known = new std::map<std::pair<int, int>, py::dtype>;
  std::pair<int, int> const key{dtype.code, dtype.bits};
  if (auto const found = known->find(key); found != known->end()) return found->second;
  return known->emplace(key, arrays("numpy_type")(to_string(dtype))).first->second;
}

/// Before 2.12, pybind11 misreads the size of NumPy 2's types, so nothing here lets it read one.
std::optional<DType> read_element_type(py::dtype const& type) {
  auto const bytes = type.attr("itemsize").cast<int>();
  auto const bits = static_cast<std::uint8_t>(8 * bytes);
  std::optional<DType> dtype;
  if (type.kind() == 'f') dtype = {BD_FLOAT, bits, 1};
  if (type.kind() == 'i') dtype = {BD_INT, bits, 1};
  if (type.kind() == 'u') dtype = {BD_UINT, bits, 1};
  if (type.kind() == 'b') dtype = {BD_BOOL, bits, 1};
  if (type.kind() == 'V' && py::str(type.attr("name")).equal(py::str("bfloat16")))
    dtype = {BD_BFLOAT, bits, 1};
  return bytes <= 8 ? dtype : std::nullopt;
}

DType element_type(py::dtype const& type) {
  static auto* const known = new std::map<int, DType>;
  if (auto const found = known->find(type.num()); found != known->end()) return found->second;
  auto const dtype = read_element_type(type);
  if (!dtype)
    throw py::type_error("a tensor cannot hold " + std::string(py::str(type.attr("name"))));
  return (*known)[type.num()] = *dtype;
}

/// With no owner, NumPy copies the elements.
py::array array_of(bd_tensor const& tensor, py::dtype const& type, py::handle owner) {
  std::vector<py::ssize_t> strides(tensor.ndim);
  auto const bytes = static_cast<std::int64_t>(size_of(tensor.dtype));
  std::int64_t compact = 1;
  for (auto axis = tensor.ndim; axis-- > 0; compact *= tensor.shape[axis])
    strides[axis] = bytes * (tensor.strides != nullptr ? tensor.strides[axis] : compact);
  return {type, {tensor.shape, tensor.shape + tensor.ndim}, std::move(strides), tensor.data, owner};
}

bool is_compact(bd_tensor const& tensor) {
  std::int64_t stride = 1;
  for (auto axis = tensor.ndim; tensor.strides != nullptr && axis-- > 0;
       stride *= tensor.shape[axis]) {
    if (tensor.shape[axis] > 1 && tensor.strides[axis] != stride) return false;
  }
  return true;
}

}  // namespace

bd_value Values::from(py::handle object) {
  auto* const raw = object.ptr();
  if (object.is_none()) return {};
  if (PyBool_Check(raw)) return {.kind = BD_BOOLEAN, .as = {.integer = raw == Py_True ? 1 : 0}};
  if (PyFloat_Check(raw)) return {.kind = BD_REAL, .as = {.real = PyFloat_AS_DOUBLE(raw)}};
  if (PyLong_Check(raw)) {
    int overflow = 0;
    auto const integer = PyLong_AsLongLongAndOverflow(raw, &overflow);
    if (overflow != 0) throw py::value_error("an integer must fit in 64 bits");
    return {.kind = BD_INTEGER, .as = {.integer = integer}};
  }
  if (PyList_Check(raw) || PyTuple_Check(raw)) return from_items(object);
  kept_.push_back(py::reinterpret_borrow<py::object>(object));
  if (PyUnicode_Check(raw)) {
    Py_ssize_t size = 0;
    char const* const text = PyUnicode_AsUTF8AndSize(raw, &size);
    if (text == nullptr) throw py::error_already_set();
    if (std::cmp_not_equal(std::strlen(text), size))
      throw py::value_error("text cannot hold a zero byte");
    return {.kind = BD_TEXT, .as = {.text = text}};
  }
  if (py::isinstance<py::array>(object)) return from_array(object);
  auto const simpler = arrays("simplify")(object);
  return PyCapsule_CheckExact(simpler.ptr()) ? from_capsule(simpler) : from(simpler);
}

bd_value Values::from_items(py::handle sequence) {
  if (Py_EnterRecursiveCall(" in a list of values") != 0) throw py::error_already_set();
  std::unique_ptr<Values, void (*)(Values*)> const leave(this,
                                                         [](Values*) { Py_LeaveRecursiveCall(); });
  auto& items = lists_.emplace_front();
  items.reserve(py::len(sequence));
  for (auto const item : sequence) items.push_back(from(item));
  return {.kind = BD_LIST, .count = std::ssize(items), .as = {.items = items.data()}};
}

bd_value Values::from_array(py::handle object) {
  auto const array = py::reinterpret_borrow<py::array>(object);
  auto const type = array.dtype();
  auto const dtype = element_type(type);
  if (Py_TYPE(object.ptr()) != py::detail::npy_api::get().PyArray_Type_ &&
      py::hasattr(object, "mask"))
    throw py::type_error("a tensor has no mask; fill the array in first");
  constexpr int needed = int{py::array::c_style} | py::detail::npy_api::NPY_ARRAY_ALIGNED_;
  if ((array.flags() & needed) != needed || type.byteorder() == '>')
    return from(arrays("compact")(object));
  Shape const shape(array.shape(), static_cast<std::size_t>(array.ndim()));
  return {.kind = BD_TENSOR,
          .as = {.tensor = &tensors_.emplace_front(AnyTensor(array.data(), dtype, shape).raw())}};
}

/// The capsule is never marked as used, so it still frees the tensor when it goes.
bd_value Values::from_capsule(py::handle capsule) {
  kept_.push_back(py::reinterpret_borrow<py::object>(capsule));
  std::string const name = PyCapsule_GetName(capsule.ptr());
  void* const pointer = PyCapsule_GetPointer(capsule.ptr(), name.c_str());
  auto tensor = name == "dltensor" ? *static_cast<bd_tensor*>(pointer)
                                   : static_cast<VersionedTensor*>(pointer)->tensor;
  if (tensor.device_type != BD_CPU && tensor.device_type != pinned_memory)
    throw py::value_error("a tensor must be in the CPU's memory");
  if (!visit_dtype(tensor.dtype, [](auto) {}))
    throw py::type_error("a tensor cannot hold " + to_string(tensor.dtype));
  tensor.device_type = BD_CPU;
  tensor.data = static_cast<std::byte*>(tensor.data) + std::exchange(tensor.byte_offset, 0);
  auto const bytes = static_cast<std::int64_t>(size_of(tensor.dtype));
  bool const is_aligned = reinterpret_cast<std::uintptr_t>(tensor.data) % bytes == 0;
  if (AnyTensor(tensor).size() > 0 && (!is_compact(tensor) || !is_aligned)) {
    // NumPy makes the copy. It sees the elements as plain integers, since it lacks some types.
    auto const view = array_of(tensor, numpy_type({BD_UINT, tensor.dtype.bits, 1}), capsule);
    tensor.data = py::array(kept_.emplace_back(arrays("compact")(view))).mutable_data();
  }
  tensor.strides = nullptr;
  return {.kind = BD_TENSOR, .as = {.tensor = &tensors_.emplace_front(tensor)}};
}

bool Values::covers(void const* address) const {
  return std::ranges::any_of(tensors_, [&](AnyTensor const tensor) {
    return reinterpret_cast<std::uintptr_t>(address) -
               reinterpret_cast<std::uintptr_t>(tensor.data()) <
           tensor.bytes();
  });
}

py::object to_python(bd_value const& value, py::handle owner, Values const* others) {
  switch (value.kind) {
    case BD_NONE:
      return py::none();
    case BD_BOOLEAN:
      return py::bool_(value.as.integer != 0);
    case BD_INTEGER:
      return py::int_(value.as.integer);
    case BD_REAL:
      return py::float_(value.as.real);
    case BD_TEXT:
      return py::bytes(value.as.text).attr("decode")("utf-8", "replace");
    case BD_TENSOR: {
      auto const& tensor = *value.as.tensor;
      bool const is_borrowed = others != nullptr && others->covers(tensor.data);
      return array_of(tensor, numpy_type(tensor.dtype), is_borrowed ? py::handle() : owner);
    }
    case BD_LIST: {
      py::list items;
      for (std::int64_t i = 0; i < value.count; ++i)
        items.append(to_python(value.as.items[i], owner, others));
      return items;
    }
    default:
      raise_status(BD_SKIPPED, "Python cannot take a stream or a function");
  }
}

}  // namespace benchdock::python
