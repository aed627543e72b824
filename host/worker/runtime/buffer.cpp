// Allocates tensors' memory.
#include "worker/runtime/buffer.hpp"

#include <sys/mman.h>
#include <sys/sysinfo.h>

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

Buffer::~Buffer() {
  if (device_ == nullptr) {
    std::free(memory_);
  } else if (memory_ != nullptr) {
    device_->free(device_->user, memory_);
  }
}

}  // namespace benchdock::host
