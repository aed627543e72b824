// Reference counting for the streams extension: a handle to an object, and a base class for
// objects.
#pragma once

#include <benchdock/abi_streams.h>

#include <atomic>
#include <benchdock/error.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock::detail {

/// An owning reference to a bd_stream or a bd_function.
template <class Raw, std::int32_t Kind>
class Reference {
 public:
  static constexpr std::int32_t kind = Kind;

  Reference() = default;
  /// Takes over a reference that the caller holds.
  explicit Reference(Raw* raw) : raw_(raw) {}
  explicit Reference(bd_value const& value) : raw_(reinterpret_cast<Raw*>(value.as.object)) {
    retain();
  }
  Reference(Reference const& other) : raw_(other.raw_) { retain(); }
  Reference(Reference&& other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
  Reference& operator=(Reference other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~Reference() {
    if (raw_ != nullptr) raw_->object.release(&raw_->object);
  }

  Raw* raw() const { return raw_; }

  bd_value to_value() const {
    bd_value value{};
    value.kind = raw_ != nullptr ? kind : std::int32_t{BD_NONE};
    value.as.object = reinterpret_cast<bd_object*>(raw_);
    return value;
  }

 private:
  void retain() const {
    if (raw_ != nullptr) raw_->object.retain(&raw_->object);
  }

  Raw* raw_ = nullptr;
};

/// The base class of a bd_stream or bd_function that is deleted when its last reference is
/// released.
template <class Raw, class Derived>
class Counted : public Raw {
  friend Derived;

  Counted() : Raw{} {
    this->size = sizeof(Raw);
    this->object.retain = [](bd_object* self) { ++from(self)->references_; };
    this->object.release = [](bd_object* self) {
      if (--from(self)->references_ == 0) delete from(self);
    };
  }

  static Derived* from(bd_object* self) {
    return static_cast<Derived*>(reinterpret_cast<Raw*>(self));
  }

  std::atomic<std::int64_t> references_{1};
};

/// Returns the worker runtime's table for the streams extension. If the extension is missing, this
/// throws. In a plugin without exceptions, it records the error and returns null.
inline bd_streams const* streams() {
  auto const* const table = static_cast<bd_streams const*>(host->get_extension(BD_STREAMS_ID));
  if (table == nullptr) raise(BD_ERROR, "this benchdock lacks the extension " BD_STREAMS_ID);
  return table;
}

}  // namespace benchdock::detail
#pragma GCC visibility pop
