// Copies, checks and compares values.
#include "worker/runtime/held_value.hpp"

#include <bit>
#include <cstring>
#include <forward_list>
#include <map>

#include "worker/runtime/buffer.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

constexpr int max_axes = 64;
constexpr int max_list_levels = 64;

struct HeldTensor {
  bd_tensor raw{};
  std::vector<std::int64_t> shape;
  Buffer elements;
};

std::string_view bytes_of(AnyTensor const& tensor) {
  return {static_cast<char const*>(tensor.data()), tensor.bytes()};
}

void require_valid_layout(DType dtype, Shape shape) {
  if (!visit_dtype(dtype, [](auto) {})) raise_error("a tensor cannot hold " + to_string(dtype));
  if (!shape.fits(dtype)) raise_error("a tensor cannot have the shape " + to_string(shape));
}

void require_valid(bd_tensor const* tensor) {
  if (tensor == nullptr || tensor->ndim < 0 || tensor->ndim > max_axes ||
      (tensor->ndim > 0 && tensor->shape == nullptr)) {
    raise_error("a tensor needs a shape of at most 64 axes");
  }
  auto const shape = AnyTensor(*tensor).shape();
  require_valid_layout(tensor->dtype, shape);
  if (tensor->device_type != BD_CPU) raise_error("a tensor must be in the CPU's memory");
  if (shape.count() == 0) return;
  if (tensor->data == nullptr)
    raise_error("a tensor of shape " + to_string(shape) + " has no data");
  std::int64_t stride = 1;
  for (auto axis = shape.size(); tensor->strides != nullptr && axis-- > 0; stride *= shape[axis]) {
    if (shape[axis] > 1 && tensor->strides[axis] != stride) {
      raise_error("a tensor must be compact and in row-major order");
    }
  }
}

/// Makes a checked, deep copy of a bd_value, and owns all that the copy points to.
class Storage {
 public:
  explicit Storage(Elements elements) : elements_(elements) {}
  Storage(Storage const&) = delete;
  Storage& operator=(Storage const&) = delete;
  ~Storage() {
    for (auto* const object : objects_) object->release(object);
  }

  bd_value copy(bd_value value, int level = 0) {
    if (value.kind < BD_NONE || value.kind > BD_FUNCTION) raise_error("a value of an unknown kind");
    if (value.kind != BD_LIST) value.count = 0;
    if (value.kind == BD_TEXT) {
      value.as.text = texts_.emplace_front(or_empty(value.as.text)).c_str();
    } else if (value.kind == BD_TENSOR) {
      value.as.tensor = copy_tensor(value.as.tensor);
    } else if (value.kind == BD_LIST) {
      if (value.count < 0 || (value.count > 0 && value.as.items == nullptr) ||
          level == max_list_levels) {
        raise_error("a list needs its items, and at most 64 levels");
      }
      auto& items = lists_.emplace_front();
      items.reserve(value.count);
      for (auto const& item : list_items(value)) items.push_back(copy(item, level + 1));
      value.as.items = items.data();
    } else if (value.kind >= BD_STREAM) {
      if (value.as.object == nullptr) raise_error("a stream or function cannot be null");
      objects_.push_front(value.as.object);
      value.as.object->retain(value.as.object);
    }
    return value;
  }

 private:
  bd_tensor const* copy_tensor(bd_tensor const* tensor) {
    require_valid(tensor);
    AnyTensor const given(*tensor);
    auto& held = tensors_.emplace_front();
    held.shape.assign(given.shape().begin(), given.shape().end());
    void* data = static_cast<std::byte*>(tensor->data) + tensor->byte_offset;
    if (elements_ == Elements::copy) {
      // A tensor that is listed twice is copied once, so that both entries still share their
      // memory.
      auto& copied = copies_[{data, given.bytes()}];
      if (copied == nullptr) {
        held.elements = Buffer(given.bytes());
        copied = held.elements.data();
        if (given.bytes() > 0) std::memcpy(copied, data, given.bytes());
      }
      data = copied;
    }
    held.raw = AnyTensor(data, given.dtype(), held.shape).raw();
    return &held.raw;
  }

  Elements elements_;
  std::forward_list<std::string> texts_;
  std::forward_list<std::vector<bd_value>> lists_;
  std::forward_list<HeldTensor> tensors_;
  std::forward_list<bd_object*> objects_;
  std::map<std::pair<void*, std::size_t>, void*> copies_;
};

}  // namespace

HeldValue::HeldValue(bd_value const& value, Elements elements) {
  if (value.kind >= BD_NONE && value.kind <= BD_REAL) {
    raw_ = {.kind = value.kind, .as = value.as};
    return;
  }
  auto storage = std::make_shared<Storage>(elements);
  raw_ = storage->copy(value);
  storage_ = std::move(storage);
}

HeldValue::HeldValue(Scalar const& scalar)
    : HeldValue(std::visit([](auto const& held) { return Value(held); }, scalar).raw(),
                Elements::borrow) {}

HeldValue HeldValue::tensor(DType dtype, Shape shape, bd_device const* device,
                            std::int32_t device_id) {
  require_valid_layout(dtype, shape);
  auto held = std::make_shared<HeldTensor>();
  held->shape.assign(shape.begin(), shape.end());
  held->elements = Buffer(shape.count() * size_of(dtype), device);
  held->raw = AnyTensor(held->elements.data(), dtype, held->shape).raw();
  if (device != nullptr) {
    held->raw.device_type = device->type;
    held->raw.device_id = device_id;
  }
  return {{.kind = BD_TENSOR, .as = {.tensor = &held->raw}}, held};
}

HeldValue HeldValue::list(std::vector<HeldValue> items) {
  auto held = std::make_shared<std::pair<std::vector<HeldValue>, std::vector<bd_value>>>();
  held->first = std::move(items);
  for (auto const& item : held->first) held->second.push_back(item.raw());
  return {
      {.kind = BD_LIST, .count = std::ssize(held->second), .as = {.items = held->second.data()}},
      held};
}

HeldValue HeldValue::lent(bd_value const& value, std::shared_ptr<void> owner) {
  auto held = std::make_shared<std::pair<HeldValue, std::shared_ptr<void>>>(
      HeldValue(value, Elements::borrow), std::move(owner));
  return {held->first.raw(), held};
}

HeldValue HeldValue::adopt(std::int32_t kind, bd_object* object) {
  return {{.kind = kind, .as = {.object = object}},
          std::shared_ptr<bd_object>(object, object->release)};
}

std::optional<Scalar> as_scalar(bd_value const& value) {
  switch (value.kind) {
    case BD_BOOLEAN:
      return value.as.integer != 0;
    case BD_INTEGER:
      return value.as.integer;
    case BD_REAL:
      return value.as.real;
    case BD_TEXT:
      return std::string(or_empty(value.as.text));
    default:
      return std::nullopt;
  }
}

void for_each_tensor(bd_value const& value, std::function<void(AnyTensor const&)> const& visit) {
  if (value.kind == BD_TENSOR) visit(*value.as.tensor);
  for (auto const& item : list_items(value)) for_each_tensor(item, visit);
}

bool are_alike(bd_value const& a, bd_value const& b, Likeness likeness) {
  if (a.kind != b.kind) return false;
  if (a.kind == BD_TENSOR) {
    AnyTensor const x(*a.as.tensor);
    AnyTensor const y(*b.as.tensor);
    return x.dtype() == y.dtype() && x.shape() == y.shape() &&
           (likeness == Likeness::shapes || x.data() == y.data());
  }
  if (a.kind == BD_LIST) {
    return std::ranges::equal(list_items(a), list_items(b), [&](auto const& x, auto const& y) {
      return are_alike(x, y, likeness);
    });
  }
  // By their bits, so that -0.0 differs from 0.0, and a NaN is like itself.
  if (a.kind == BD_REAL)
    return std::bit_cast<std::uint64_t>(a.as.real) == std::bit_cast<std::uint64_t>(b.as.real);
  return a.kind >= BD_STREAM ? a.as.object == b.as.object : as_scalar(a) == as_scalar(b);
}

void for_each_pair(bd_value const& a, bd_value const& b,
                   std::function<void(AnyTensor const&, AnyTensor const&)> const& visit) {
  if (a.kind == BD_TENSOR) visit(*a.as.tensor, *b.as.tensor);
  for (std::size_t i = 0; i < list_items(a).size(); ++i)
    for_each_pair(a.as.items[i], b.as.items[i], visit);
}

void copy_elements(bd_value const& from, bd_value const& to) {
  for_each_pair(from, to, [](AnyTensor const& source, AnyTensor const& target) {
    if (source.bytes() > 0) std::memmove(target.data(), source.data(), source.bytes());
  });
}

std::size_t bytes_in(bd_value const& value) {
  std::size_t bytes = 0;
  for_each_tensor(value, [&](AnyTensor const& tensor) { bytes += tensor.bytes(); });
  return bytes;
}

bool is_plain_data(bd_value const& value) {
  return value.kind < BD_STREAM && std::ranges::all_of(list_items(value), is_plain_data);
}

bool have_equal_contents(bd_value const& a, bd_value const& b) {
  if (a.kind != b.kind) return false;
  if (a.kind == BD_LIST)
    return std::ranges::equal(list_items(a), list_items(b), have_equal_contents);
  if (a.kind != BD_TENSOR) return hash_contents(a) == hash_contents(b);
  return bytes_of(AnyTensor(*a.as.tensor)) == bytes_of(AnyTensor(*b.as.tensor));
}

std::optional<std::size_t> hash_contents(bd_value const& value) {
  if (value.kind >= BD_STREAM) return std::nullopt;
  if (value.kind == BD_TENSOR) {
    AnyTensor const tensor(*value.as.tensor);
    return std::hash<std::string_view>{}(bytes_of(tensor)) + tensor.shape().size();
  }
  auto hash = std::hash<std::optional<Scalar>>{}(as_scalar(value));
  for (auto const& item : list_items(value)) {
    auto const more = hash_contents(item);
    if (!more) return std::nullopt;
    hash = hash * 0x9E3779B97F4A7C15U + *more;
  }
  return hash;
}

}  // namespace benchdock::host
