// The host's own copy of a value that crossed the C boundary.
#pragma once

#include <benchdock/value.hpp>
#include <functional>
#include <optional>
#include <span>

#include "support/scalar.hpp"

namespace benchdock::host {

/// What becomes of a tensor's elements when a value is copied.
enum class Elements { borrow, copy };

/// A bd_value with all that it points to. Copies share that, and keep it alive.
class HeldValue {
 public:
  HeldValue() = default;

  /// Checks the value, and throws Error if it breaks the ABI's rules.
  HeldValue(bd_value const& value, Elements elements);
  explicit HeldValue(Scalar const& scalar);

  /// A tensor whose elements are yet to be written; on the CPU, unless a device is given.
  static HeldValue tensor(DType dtype, Shape shape, bd_device const* device = nullptr,
                          std::int32_t device_id = 0);
  static HeldValue list(std::vector<HeldValue> items);

  /// Takes over one reference to a stream or a function.
  static HeldValue adopt(std::int32_t kind, bd_object* object);

  bd_value const& raw() const { return raw_; }
  std::int32_t kind() const { return raw_.kind; }

  /// An item of a list.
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

/// Nothing unless it is a boolean, a number or text.
std::optional<Scalar> as_scalar(bd_value const& value);

void for_each_tensor(bd_value const& value, std::function<void(AnyTensor const&)> const& visit);

/// How much of two values must agree. Each level includes those before it.
enum class Likeness { shapes, addresses };

/// Whether they differ at most in the elements of tensors.
bool are_alike(bd_value const& a, bd_value const& b, Likeness likeness);

/// Calls `visit` with the tensors in the same places of two values that are alike.
void for_each_pair(bd_value const& a, bd_value const& b,
                   std::function<void(AnyTensor const&, AnyTensor const&)> const& visit);

/// Of the elements and scalars; nothing if it holds a stream or a function.
std::optional<std::size_t> hash_contents(bd_value const& value);

}  // namespace benchdock::host
