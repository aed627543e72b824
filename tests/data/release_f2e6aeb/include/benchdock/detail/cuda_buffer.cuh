// An array in a GPU's memory.
#pragma once

#include <benchdock/detail/cuda_device.cuh>

#pragma GCC visibility push(hidden)
namespace benchdock::cuda {

/// Owns an array on the current device, which is uninitialised until it is written. Uploads and
/// downloads have finished when they return. A buffer can be moved, not copied.
template <class T>
class Buffer {
 public:
  Buffer() = default;

  explicit Buffer(std::size_t size) : size_(size) {
    if (size > std::numeric_limits<std::size_t>::max() / sizeof(T))
      check(cudaErrorMemoryAllocation);
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes()));
    elements_.reset(static_cast<T*>(memory));
  }

  /// Copies a std::vector, a Tensor or a similar contiguous range to the device.
  template <class Range, class = decltype(std::declval<Range const&>().data())>
  explicit Buffer(Range const& elements) : Buffer(elements.size()) {
    upload(elements.data());
  }

  T* data() const { return elements_.get(); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

  void upload(T const* elements) {
    detail::copy(data(), elements, bytes(), cudaMemcpyHostToDevice);
  }

  std::vector<T> download() const {
    std::vector<T> elements(size_);
    detail::copy(elements.data(), data(), bytes(), cudaMemcpyDeviceToHost);
    return elements;
  }

 private:
  struct Free {
    void operator()(T* elements) const { cudaFree(elements); }
  };

  std::size_t size_ = 0;
  std::unique_ptr<T, Free> elements_;
};

}  // namespace benchdock::cuda
#pragma GCC visibility pop
