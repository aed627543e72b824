// The stages with threads. Each test waits for events, never for a time.
#include <latch>

#include "plugins/pipeline/elements.hpp"

namespace pipeline {
namespace {

TEST(Threads, PrefetchReadsAheadByItselfAndNoFurtherThanItMay) {
  std::atomic<int64_t> made = 0;
  auto const count = calling([&](int64_t x) { return ++made, made.notify_all(), x; });
  auto cursor = prefetch(map(range(100), count), 3).open();
  Tensor first;
  cursor->next(&first);
  for (int64_t seen = 0; seen < 4; seen = made) made.wait(seen);
  cursor.reset();
  EXPECT_EQ(made, 4);
}

TEST(Threads, AParallelMapHasAllItsCallsInFlightAndNoMore) {
  std::latch together(5);
  std::atomic<int> running = 0;
  auto const meet = calling([&](int64_t x) {
    EXPECT_LE(++running, 5);
    if (x < 5) together.arrive_and_wait();
    return --running, x;
  });
  EXPECT_EQ(numbers(parallel_map(range(200), meet, 5)), iota(0, 200));
}

TEST(Threads, WithoutOrderASlowElementIsOvertaken) {
  std::latch others_were_read(1);
  auto const hold_first = calling([&](int64_t x) {
    if (x == 0) others_were_read.wait();
    return x;
  });
  auto const stream = parallel_map(range(20), hold_first, 2, Order::as_finished);
  auto const cursor = stream.open();
  std::vector<Tuple> read;
  collect(*cursor, read, 10);
  auto const saved = checkpoint(*cursor);
  others_were_read.count_down();
  EXPECT_EQ(numbers(read), iota(1, 11));
  collect(*resume(stream, saved), read);
  EXPECT_THAT(numbers(read), testing::UnorderedElementsAreArray(iota(0, 20)));
}

TEST(Threads, AFailedCallIsReportedInItsPlace) {
  auto const stream = parallel_map(
      range(50), calling([](int64_t x) { return x >= 20 ? throw Error(std::to_string(x)) : x; }),
      8);
  std::vector<Tuple> read;
  EXPECT_ERROR(collect(*stream.open(), read), "20");
  EXPECT_EQ(numbers(read), iota(0, 20));
}

TEST(Threads, DroppingACursorStopsThreadsThatWouldNeverGiveAnElement) {
  // A thread's locals end before it can be joined.
  static std::atomic<int> alive = 0;
  struct Witness {
    Witness() { ++alive; }
    ~Witness() { --alive; }
  };
  auto const only_zero = elementwise<int64_t>({}, [](int64_t x) {
    thread_local Witness const witness;
    return x == 0;
  });
  auto cursor = prefetch(prefetch(filter(range(INT64_MAX), only_zero), 1), 1).open();
  Tensor first;
  ASSERT_TRUE(cursor->next(&first));
  EXPECT_EQ(alive, 1);
  cursor.reset();
  EXPECT_EQ(alive, 0);
}

TEST(Threads, AnErrorThatWasReadAheadSurvivesACheckpoint) {
  auto const failing =
      map(range(9), calling([](int64_t x) { return x == 3 ? throw Error("at 3") : x; }));
  auto const stream = parallel_map(failing, adding(0), 8);
  auto const cursor = stream.open();
  std::vector<Tuple> read;
  collect(*cursor, read, 1);
  EXPECT_ERROR(collect(*resume(stream, checkpoint(*cursor)), read), "at 3");
  EXPECT_EQ(numbers(read), iota(0, 3));
}

}  // namespace
}  // namespace pipeline
