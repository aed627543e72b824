// Records a stage's statistics by wrapping its cursor in a cursor that counts and times the reads.
#include "common/pipeline/stats.hpp"

#include <algorithm>

namespace pipeline {

class Stats::Recorder final : public Stage {
 public:
  Recorder(Options const& options, std::unique_ptr<Cursor> cursor, Entry& entry)
      : Stage(entry.stream, options, std::move(cursor)), entry_(entry) {}

  bool next(Tensor* parts) override {
    auto const start = Clock::now();
    bool const found = input_->next(parts);
    add(found ? 1 : 0, start);
    return found;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    auto const start = Clock::now();
    auto const before = filled;
    input_->pull(columns, filled, wanted);
    add(filled - before, start);
  }

  void add(std::int64_t elements, Clock::time_point start) {
    entry_.nanoseconds += std::chrono::nanoseconds(Clock::now() - start).count();
    entry_.elements += elements;
  }

  Entry& entry_;
};

std::vector<StageStats> Stats::stages() const {
  std::scoped_lock const lock(mutex_);
  std::vector<StageStats> stages;
  stages.reserve(entries_.size());
  for (auto const& entry : entries_) {
    stages.push_back({entry.stream.definition().name, entry.elements,
                      std::chrono::nanoseconds(entry.nanoseconds)});
  }
  return stages;
}

std::unique_ptr<Cursor> Stats::record(std::unique_ptr<Cursor> cursor) {
  std::scoped_lock const lock(mutex_);
  auto const found = std::ranges::find_if(entries_, [&](Entry const& entry) {
    return &entry.stream.definition() == &cursor->stream().definition();
  });
  auto& entry = found != entries_.end() ? *found : entries_.emplace_back(cursor->stream());
  Options const options = cursor->options();
  return std::make_unique<Recorder>(options, std::move(cursor), entry);
}

}  // namespace pipeline
