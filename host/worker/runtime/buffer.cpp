// Allocates tensors' memory.
#include "worker/runtime/buffer.hpp"

#include <sys/mman.h>
#include <sys/sysinfo.h>

#include <unistd.h>
#include <algorithm>
#include <cstdlib>

#include "support/units.hpp"
#include "worker/runtime/failure.hpp"

namespace benchdock::host {
namespace {

// Large buffers use huge pages, which make the first touch of fresh memory several times as fast.
constexpr std::size_t huge_page = std::size_t{2} << 20U;

bool exceeds_machine(std::size_t bytes) {
  struct sysinfo machine{};
  return ::sysinfo(&machine) == 0 &&
         bytes / machine.mem_unit > machine.totalram + machine.totalswap;
}

}  // namespace

Buffer::Buffer(std::size_t bytes, bd_device const* device) : size_(bytes), device_(device) {
  bytes = std::max<std::size_t>(bytes, 1);
  if (device != nullptr) {
    require_ok(device->allocate(device->user, bytes, &memory_));
    return;
  }
  bool const is_large = bytes >= 2 * huge_page;
  if ((is_large && exceeds_machine(bytes)) ||
      ::posix_memalign(&memory_, is_large ? huge_page : 64, bytes) != 0) {
    raise_error("a tensor of " + format_bytes(bytes) + " does not fit in this machine's memory");
  }
  if (is_large) ::madvise(memory_, bytes, MADV_HUGEPAGE);
}

Buffer Buffer::fenced(std::size_t bytes, Fence fence, std::size_t alignment) {
  auto const round_up = [&](std::size_t step) { return (bytes + step - 1) / step * step; };
  auto const open_bytes = round_up(::getpagesize());
  auto const total = open_bytes + 2 * fence_bytes;
  void* const mapped = ::mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) throw std::bad_alloc();
  Buffer buffer;
  buffer.mapping_ = {static_cast<std::byte*>(mapped), total};
  auto* const open = buffer.mapping_.data() + fence_bytes;
  if (::mprotect(open, open_bytes, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  buffer.size_ = fence == Fence::after ? round_up(alignment) : open_bytes;
  buffer.memory_ = open + open_bytes - buffer.size_;
  return buffer;
}

Buffer::~Buffer() {
  if (!mapping_.empty()) {
    ::munmap(mapping_.data(), mapping_.size());
  } else if (device_ == nullptr) {
    std::free(memory_);
  } else if (memory_ != nullptr) {
    device_->free(device_->user, memory_);
  }
}

}  // namespace benchdock::host
