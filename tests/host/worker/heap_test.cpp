// Where a case's blocks lie must not depend on what was loaded before it.
#include "worker/runtime/heap.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <benchdock/keep.hpp>
#include <cstdint>
#include <string>

#ifndef BENCHDOCK_SANITIZED  // A sanitizer has an allocator of its own.

namespace benchdock::host {
namespace {

/// Returns whether a case's blocks follow each other, after texts of that length have left holes.
bool are_adjacent_after(std::size_t path_length) {
  std::vector<std::string> paths(24, std::string(path_length, '/'));
  for (std::size_t i = 0; i < paths.size(); i += 2) std::string().swap(paths[i]);

  HeapPlugs const plugs;
  std::array const blocks{std::string(1000, 'a'), std::string(60, 'b'), std::string(120, 'c'),
                          std::string(240, 'd')};
  keep(blocks);
  auto const is_apart = [](std::string const& one, std::string const& next) {
    constexpr std::uintptr_t overhead = 32;
    return reinterpret_cast<std::uintptr_t>(next.data()) -
               reinterpret_cast<std::uintptr_t>(one.data()) >
           one.size() + overhead;
  };
  return std::ranges::adjacent_find(blocks, is_apart) == blocks.end();
}

TEST(Heap, ACasesBlocksLieAlikeWhateverTheLengthOfItsPluginsPath) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");  // Each try gets a fresh process, as a worker is.
  for (std::size_t const length : {20, 60, 120, 240})
    EXPECT_EXIT(std::_Exit(are_adjacent_after(length) ? 0 : 1), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace benchdock::host

#endif
