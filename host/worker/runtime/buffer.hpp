// Memory for tensors, on the CPU or on a device.
#pragma once

#include <benchdock/abi.h>

#include <cstddef>
#include <utility>

namespace benchdock::host {

/// Owns a block of uninitialised memory, aligned to at least 64 bytes. A buffer that was made with
/// a size has non-null data, even if the size is 0.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t bytes, bd_device const* device = nullptr);
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer();

  std::byte* data() const { return static_cast<std::byte*>(memory_); }
  std::size_t size() const { return size_; }

 private:
  void swap(Buffer& other) noexcept {
    std::swap(memory_, other.memory_);
    std::swap(size_, other.size_);
    std::swap(device_, other.device_);
  }

  void* memory_ = nullptr;
  std::size_t size_ = 0;
  bd_device const* device_ = nullptr;
};

}  // namespace benchdock::host
