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
  std::chrono::nanoseconds latency{};  ///< in all, with the waits for its inputs
};

/// Given in Options, and must outlive the cursors. All the cursors of a stream add to one entry.
class Stats {
 public:
  /// Inputs come before the stages that open them at once.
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
