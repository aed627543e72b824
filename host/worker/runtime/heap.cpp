// The sizes are those of glibc's allocator. With another one, the blocks only take some room.
#include "worker/runtime/heap.hpp"

#include <array>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <random>

namespace benchdock::host {

void shift_heap() {
  static std::array<void* volatile, 8> blocks;  // Never freed.
  std::minstd_rand random(std::chrono::steady_clock::now().time_since_epoch().count());
  for (auto& block : blocks) block = std::malloc(16 + random() % 4096);
}

HeapPlugs::HeapPlugs() {
  // A hole of up to the largest size may be kept for blocks of exactly its own size.
  constexpr std::size_t largest = 1032;
  constexpr std::size_t step = 16;
  constexpr std::size_t max_bytes_of_a_size = 16U << 10U;
  // The list is larger than any hole, so it marks where the untouched heap begins.
  constexpr std::size_t list_bytes = 100U << 10U;
  plugs_.reserve(list_bytes / sizeof(void*));
  auto untouched = reinterpret_cast<std::uintptr_t>(plugs_.data()) + list_bytes;
  for (auto size = largest; size > step; size -= step) {
    // One block there may be a plug that an earlier case has freed, so it takes two in a row.
    for (std::size_t bytes = 0, in_a_row = 0; bytes < max_bytes_of_a_size && in_a_row < 2;
         bytes += size) {
      auto const address = reinterpret_cast<std::uintptr_t>(plugs_.emplace_back(std::malloc(size)));
      in_a_row = address - untouched <= step ? in_a_row + 1 : 0;
      if (in_a_row > 0) untouched = address + size;
    }
  }
}

HeapPlugs::~HeapPlugs() {
  for (auto* const plug : plugs_) std::free(plug);
}

}  // namespace benchdock::host
