// The worker runtime's own copy of a value that crossed the C boundary.
#pragma once

#include <benchdock/tensor.hpp>
#include <benchdock/value.hpp>
#include <functional>
#include <optional>
#include <span>

#include "support/scalar.hpp"

namespace benchdock::host {

/// Says whether a copy of a value points to the original tensors' elements, or copies them too.
enum class Elements { borrow, copy };

/// A bd_value that owns what it points to. Copies of a HeldValue share that storage.
class HeldValue {
 public:
  HeldValue() = default;

  /// Copies the value. Throws Error if it breaks the ABI's rules.
  HeldValue(bd_value const& value, Elements elements);
  explicit HeldValue(Scalar const& scalar);

  /// Allocates a tensor with uninitialised elements, on the CPU unless a device is given.
  static HeldValue tensor(DType dtype, Shape shape, bd_device const* device = nullptr,
                          std::int32_t device_id = 0);
  static HeldValue list(std::vector<HeldValue> items);

  /// Borrows the elements of tensors, which `owner` keeps valid.
  static HeldValue lent(bd_value const& value, std::shared_ptr<void> owner);

  /// Takes over one reference to a stream or a function.
  static HeldValue adopt(std::int32_t kind, bd_object* object);

  bd_value const& raw() const { return raw_; }
  std::int32_t kind() const { return raw_.kind; }

  /// Returns an item of this list. The item keeps the list's storage alive.
  HeldValue item(std::size_t index) const { return {raw_.as.items[index], storage_}; }

 private:
  HeldValue(bd_value const& raw, std::shared_ptr<void> storage)
      : raw_(raw), storage_(std::move(storage)) {}

  bd_value raw_{};
  std::shared_ptr<void> storage_;
};

inline std::span<bd_value const> list_items(bd_value const& list) {
  return {list.as.items, list.kind == BD_LIST ? static_cast<std::size_t>(list.count) : 0};
}

/// Returns the value as a Scalar, or nothing unless it is a boolean, a number or text.
std::optional<Scalar> as_scalar(bd_value const& value);

void for_each_tensor(bd_value const& value, std::function<void(AnyTensor const&)> const& visit);

/// What the tensors of two values must have in common: `shapes` means their types and shapes, and
/// `addresses` means the addresses of their elements as well.
enum class Likeness { shapes, addresses };

/// Returns whether two values are equal, comparing tensors by `likeness` and not by their elements.
bool are_alike(bd_value const& a, bd_value const& b, Likeness likeness);

/// Calls `visit` with each pair of corresponding tensors in two values that are alike.
void for_each_pair(bd_value const& a, bd_value const& b,
                   std::function<void(AnyTensor const&, AnyTensor const&)> const& visit);

/// Copies the elements of each tensor, between two values that are alike.
void copy_elements(bd_value const& from, bd_value const& to);

std::size_t bytes_in(bd_value const& value);

/// Returns whether the value holds no stream and no function.
bool is_plain_data(bd_value const& value);

/// Returns whether two values of plain data have the same scalars and tensor elements, bit for bit.
bool have_equal_contents(bd_value const& a, bd_value const& b);

/// Returns a hash of the value's scalars and tensor elements, or nothing if the value holds a
/// stream or a function.
std::optional<std::size_t> hash_contents(bd_value const& value);

}  // namespace benchdock::host
