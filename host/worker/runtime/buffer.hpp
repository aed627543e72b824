// Memory for tensors, on the CPU or on a device.
#pragma once

#include <benchdock/abi.h>

#include <cstddef>
#include <span>
#include <utility>

namespace benchdock::host {

/// Which end of a buffer lies against memory that may not be touched.
enum class Fence { none, before, after };

/// Owns a block of uninitialised memory, aligned to at least 64 bytes. A buffer that was made with
/// a size has non-null data, even if the size is 0.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t bytes, bd_device const* device = nullptr);
  /// Returns memory on the CPU between two fences, of which it adjoins the chosen one. Its size is
  /// rounded up to reach the fence after it, and its start is aligned only to `alignment`.
  static Buffer fenced(std::size_t bytes, Fence fence, std::size_t alignment);
  static constexpr std::size_t fence_bytes = std::size_t{1} << 20U;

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
    std::swap(mapping_, other.mapping_);
  }

  void* memory_ = nullptr;
  std::size_t size_ = 0;
  bd_device const* device_ = nullptr;
  std::span<std::byte> mapping_;  // the memory and its fences, if it has any
};

}  // namespace benchdock::host
