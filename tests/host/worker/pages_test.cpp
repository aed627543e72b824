// Tests moving this process's data to other physical pages.
#include "worker/pages.hpp"

#include <gtest/gtest.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <benchdock/keep.hpp>
#include <future>
#include <numeric>

#include "support/machine.hpp"

namespace benchdock::host {
namespace {

long page_faults() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

TEST(Pages, MoveWithTheirContentsAndLeaveNothingForTheTimedCodeToPay) {
  if (!movable_bytes(::getpid()) || ::madvise(nullptr, 0, MADV_POPULATE_WRITE) != 0)
    GTEST_SKIP() << "this process or this kernel cannot move pages";
  constexpr std::size_t pages = 32;
  std::vector<int> numbers(pages * ::getpagesize() / sizeof(int));
  std::iota(numbers.begin(), numbers.end(), 0);
  auto const before = numbers;
  static int forks = 0;
  ::pthread_atfork([] { ++forks; }, nullptr, nullptr);

  EXPECT_GE(move_pages(), 2 * pages);
  EXPECT_EQ(numbers, before);
  auto const faults = page_faults();
  std::ranges::fill(numbers, 7);
  keep(numbers);
  EXPECT_LT(page_faults() - faults, pages / 4);
  EXPECT_EQ(forks, 0);
  EXPECT_EQ(::waitpid(-1, nullptr, __WCLONE | WNOHANG), -1) << "a child is left";
}

TEST(Pages, StayInAProcessThatIsLargeOrHasThreads) {
  std::promise<void> done;
  auto thread = std::async(std::launch::async, [end = done.get_future()] { end.wait(); });
  EXPECT_FALSE(movable_bytes(::getpid()));
  done.set_value();
  thread.get();

  std::vector<char> large(std::size_t{16} << 20U, 1);
  keep(large);
  EXPECT_FALSE(movable_bytes(::getpid()));
}

}  // namespace
}  // namespace benchdock::host
