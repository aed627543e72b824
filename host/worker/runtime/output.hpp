// One output of an op call, whose memory is kept from run to run.
#pragma once

#include "worker/runtime/buffer.hpp"
#include "worker/runtime/registry.hpp"

namespace benchdock::host {

/// The device whose memory holds an implementation's tensors.
struct Placement {
  bd_device const* device = nullptr;  // null for the CPU
  std::int32_t id = 0;
  Fence fence = Fence::none;  // for outputs; a device gets guard bytes at both ends instead
};

/// Fills the bytes beside a tensor. It differs from the poison, which is unchanged by being read,
/// added to and written back, and so would hide such a write.
inline constexpr unsigned char guard_byte = 0xA5;

class Output {
 public:
  explicit Output(Slot const& slot) : slot_(&slot) {}

  /// Forgets the last run's values but keeps their memory. Call it before each run.
  void clear() { used_ = 0; }

  /// Returns a tensor for the implementation to write. With `poison`, the tensor is filled with
  /// that byte and followed by guard bytes, which require_guards() checks.
  bd_tensor const* allocate(DType dtype, Shape shape, Placement const& placement,
                            std::optional<unsigned char> poison);
  void set(HeldValue const& value);

  /// Throws if this output is required and the last run did not produce it.
  void require_given() const {
    if (used_ == 0 && !slot_->is_list && !slot_->is_optional) raise_missing();
  }
  void require_guards() const;
  /// Appends the tensors that `allocate` gave out in the last run. They stay at their addresses.
  void list_allocated(std::vector<bd_tensor const*>& tensors) const;

  /// Returns the output, with its tensors in the CPU's memory. Any device must have finished its
  /// work.
  bd_value const& read();

 private:
  struct Item {
    bd_tensor tensor{};
    std::vector<std::int64_t> shape;
    Buffer memory;
    std::size_t guard_before = 0;  // in bytes
    std::size_t guard_after = 0;
    bd_device const* device = nullptr;
    HeldValue value;  // what `set` gave, or the CPU's copy of a device's tensor
    bool is_set = false;
  };

  Item& next_item();
  static void reserve(Item& item, std::size_t bytes, Placement const& placement);
  static bool is_guard_intact(Item const& item, std::size_t offset, std::size_t bytes);
  [[noreturn]] void raise_missing() const;
  static bd_value read_item(Item& item);

  Slot const* slot_;
  std::vector<std::unique_ptr<Item>> items_;
  std::size_t used_ = 0;
  std::vector<bd_value> list_;
  bd_value value_{};
};

}  // namespace benchdock::host
