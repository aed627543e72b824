// Hands out, poisons and reads back the memory of outputs.
#include "worker/runtime/output.hpp"

#include <array>
#include <cstring>

#include "worker/runtime/convert.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

constexpr std::size_t guard_bytes = 256;

void fill_memory(bd_device const* device, std::byte* memory, unsigned char byte,
                 std::size_t bytes) {
  if (device == nullptr) {
    std::memset(memory, byte, bytes);
  } else if (bytes > 0) {
    require_ok(device->fill(device->user, memory, byte, bytes));
  }
}

}  // namespace

Output::Item& Output::next_item() {
  if (!slot_->is_list) used_ = 0;
  if (used_ == items_.size()) items_.push_back(std::make_unique<Item>());
  return *items_[used_++];
}

void Output::reserve(Item& item, std::size_t bytes, Placement const& placement) {
  bool const is_fenced = placement.fence != Fence::none;
  item.device = placement.device;
  item.guard_before = is_fenced && item.device != nullptr ? guard_bytes : 0;
  auto const total = item.guard_before + bytes + guard_bytes;
  if (is_fenced && item.device == nullptr) {
    item.memory = Buffer::fenced(bytes, placement.fence, 64);
  } else if (total > item.memory.size()) {
    item.memory = {};  // Free the old buffer first, so that the two never exist at once.
    item.memory = Buffer(total, item.device);
  }
  item.guard_after = std::min(guard_bytes, item.memory.size() - item.guard_before - bytes);
}

bd_tensor const* Output::allocate(DType dtype, Shape shape, Placement const& placement,
                                  std::optional<unsigned char> poison) {
  if (slot_->kind != BD_TENSOR && slot_->kind != BD_NONE) {
    raise_error("the output " + slot_->name + " is " + type_text(*slot_) + ", not a tensor");
  }
  auto& item = next_item();
  item.is_set = false;
  if (item.tensor.data == nullptr || item.tensor.dtype != dtype || shape != item.shape) {
    item.tensor = {};
    if (!visit_dtype(dtype, [](auto) {}) || !shape.fits(dtype)) {
      raise_error("the output " + slot_->name + " cannot be " + to_string(dtype) + " of shape " +
                  to_string(shape));
    }
    item.shape.assign(shape.begin(), shape.end());
    reserve(item, shape.count() * size_of(dtype), placement);
    item.tensor = AnyTensor(item.memory.data() + item.guard_before, dtype, item.shape).raw();
    if (placement.device != nullptr) item.tensor.device_type = placement.device->type;
    item.tensor.device_id = placement.device != nullptr ? placement.id : 0;
  }
  if (poison) {
    auto const bytes = AnyTensor(item.tensor).bytes();
    auto* const data = static_cast<std::byte*>(item.tensor.data);
    fill_memory(item.device, item.memory.data(), guard_byte, item.guard_before);
    fill_memory(item.device, data, *poison, bytes);
    fill_memory(item.device, data + bytes, guard_byte, item.guard_after);
  }
  return &item.tensor;
}

void Output::set(HeldValue const& value) {
  auto held = convert(value, {slot_->name, slot_->kind, slot_->is_list && value.kind() == BD_LIST});
  auto const keep = [&](HeldValue one) {
    auto& item = next_item();
    item.value = std::move(one);
    item.is_set = true;
  };
  if (!slot_->is_list || held.kind() != BD_LIST) return keep(std::move(held));
  for (std::size_t i = 0; i < list_items(held.raw()).size(); ++i) keep(held.item(i));
}

void Output::raise_missing() const { throw Error(BD_WRONG, "it gave no output " + slot_->name); }

bool Output::is_guard_intact(Item const& item, std::size_t offset, std::size_t bytes) {
  std::array<unsigned char, guard_bytes> guard{};
  auto const* const start = item.memory.data() + offset;
  if (item.device == nullptr) {
    std::memcpy(guard.data(), start, bytes);
  } else if (bytes > 0) {
    require_ok(item.device->download(item.device->user, guard.data(), start, bytes));
  }
  return std::cmp_equal(std::ranges::count(guard, guard_byte), bytes);
}

void Output::require_guards() const {
  for (auto const& item : std::span(items_).first(used_)) {
    if (item->is_set) continue;
    auto const end = item->guard_before + AnyTensor(item->tensor).bytes();
    if (!is_guard_intact(*item, end, item->guard_after))
      throw Error(BD_WRONG, "it wrote past the end of the output " + slot_->name);
    if (!is_guard_intact(*item, 0, item->guard_before))
      throw Error(BD_WRONG, "it wrote before the start of the output " + slot_->name);
  }
}

void Output::list_allocated(std::vector<bd_tensor const*>& tensors) const {
  for (auto const& item : std::span(items_).first(used_)) {
    if (!item->is_set) tensors.push_back(&item->tensor);
  }
}

bd_value Output::read_item(Item& item) {
  if (item.is_set) return item.value.raw();
  bd_value const written{.kind = BD_TENSOR, .as = {.tensor = &item.tensor}};
  if (item.device == nullptr) return written;
  AnyTensor const tensor(item.tensor);
  if (!are_alike(item.value.raw(), written, Likeness::shapes)) {
    item.value = HeldValue::tensor(tensor.dtype(), tensor.shape());
  }
  if (tensor.bytes() > 0) {
    require_ok(item.device->download(item.device->user, item.value.raw().as.tensor->data,
                                     tensor.data(), tensor.bytes()));
  }
  return item.value.raw();
}

bd_value const& Output::read() {
  if (!slot_->is_list) return value_ = used_ == 0 ? bd_value{} : read_item(*items_[0]);
  list_.resize(used_);
  for (std::size_t i = 0; i < used_; ++i) list_[i] = read_item(*items_[i]);
  return value_ = {.kind = BD_LIST, .count = std::ssize(list_), .as = {.items = list_.data()}};
}

}  // namespace benchdock::host
