// Counts and latencies for each stage of a pipeline.
#pragma once

#include <chrono>
#include <deque>
#include <mutex>

#include "common/pipeline/stream.hpp"

namespace pipeline {

struct StageStats {
  std::string name;
  std::int64_t elements = 0;
  std::chrono::nanoseconds latency{};  ///< the total, including waits for the stage's inputs
};

/// Collects statistics when passed in Options, and must outlive the cursors. All cursors of one
/// stream add to the same entry.
class Stats {
 public:
  /// Returns the stages in the order in which they finished opening. An input comes before its
  /// consumer, unless the consumer opens it lazily.
  std::vector<StageStats> stages() const;

  std::unique_ptr<Cursor> record(std::unique_ptr<Cursor> cursor);

 private:
  class Recorder;

  struct Entry {
    explicit Entry(Stream of) : stream(std::move(of)) {}

    Stream stream;
    std::atomic<std::int64_t> elements = 0;
    std::atomic<std::int64_t> nanoseconds = 0;
  };

  mutable std::mutex mutex_;
  std::deque<Entry> entries_;
};

}  // namespace pipeline
