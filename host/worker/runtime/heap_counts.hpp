// Reads what count_allocations.so has counted, in the worker itself or in its children.
#pragma once

#include <memory>

#include "model/slice.hpp"
#include "support/files.hpp"
#include "worker/programs/heap_page.h"

namespace benchdock::host {

/// Adds a stretch between two readings. The peak is that of the highest stretch.
void add_stretch(HeapUse const& start, HeapUse const& end, HeapUse& sum);

/// Gives the result its readings, or else an obstacle. `use` covers that many iterations.
/// `is_common_count` says that the other workers of the round run just as many.
void report_heap_use(HeapTotals const& totals, HeapUse const& use, double iterations,
                     bool is_common_count, WorkerResult& result);

/// Counts this process's allocations between each `start` and `stop`.
class HeapMeter {
 public:
  HeapMeter();

  void start() {
    if (read_ != nullptr) totals_ = read_();
  }
  void stop() {
    if (read_ != nullptr) add_stretch(totals_.use, read_().use, use_);
  }

  /// Returns the sum of the stretches since the last call.
  HeapUse take() { return std::exchange(use_, {}); }
  HeapTotals const& totals() const { return totals_; }

 private:
  HeapReader* read_;  // null unless the counter is loaded
  HeapTotals totals_{};
  HeapUse use_{};
};

/// A fresh page, in which the children that get `variable` add up their counts.
class SharedHeapPage {
 public:
  SharedHeapPage();

  std::pair<std::string, std::string> variable() const;
  HeapPage const& operator*() const { return *page_; }

 private:
  Descriptor file_;
  std::shared_ptr<HeapPage> page_;
};

}  // namespace benchdock::host
