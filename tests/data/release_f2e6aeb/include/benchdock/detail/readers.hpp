// The readers behind Stream::generate, map and filter.
#pragma once

#include <benchdock/cursor.hpp>
#include <benchdock/detail/lambda.hpp>
#include <cstdlib>

#pragma GCC visibility push(hidden)
namespace benchdock::detail {

/// The position of a stream that is read by index, which can be saved and restored.
class Position {
 public:
  explicit Position(std::int64_t length) : length_(length) {}

  /// Returns a checkpoint. It holds the index twice, so that damage to either copy is detected.
  std::string save() const {
    return std::to_string(index_) + " of " + std::to_string(length_) + ", v1, " +
           std::to_string(~index_);
  }

  void restore(std::string_view checkpoint) {
    index_ = std::strtoll(std::string(checkpoint).c_str(), nullptr, 10);
    if (index_ < 0 || left() < 0 || save() != checkpoint) {
      raise(BD_ERROR, "the checkpoint is damaged, or is of another stream");
    }
  }

 protected:
  std::int64_t left() const { return (length_ == endless ? INT64_MAX : length_) - index_; }

  /// Advances by `count`, and returns the previous index.
  std::int64_t take(std::int64_t count) { return std::exchange(index_, index_ + count); }

 private:
  std::int64_t length_;
  std::int64_t index_ = 0;
};

template <class At>
class Generator : public Position {
 public:
  Generator(std::int64_t length, At const& at) : Position(length), at_(at) {}
  auto next() { return left() > 0 ? std::optional(at_(take(1))) : std::nullopt; }

 private:
  At const& at_;
};

/// The reader for map and filter. It has no state of its own, so its checkpoint is its input's.
template <class Step>
class Follower {
 public:
  Follower(Cursor input, Step step) : input_(std::move(input)), step_(std::move(step)) {}
  auto next() { return step_(input_); }
  std::string save() { return input_.save(); }
  void restore(std::string_view checkpoint) { input_.restore(checkpoint); }

 private:
  Cursor input_;
  Step step_;
};

}  // namespace benchdock::detail
#pragma GCC visibility pop
