// The input that all branches share, and the view through which a branch reads it during its turn.
#pragma once

#include "common/pipeline/stream.hpp"

namespace choose_fastest {

/// The current branch reads the input through its view, perhaps on a thread of its own. The owner
/// calls the member functions between turns, except for `close_soon`, `stop` and `save`.
class SharedInput {
 public:
  /// A turn takes a whole number of shares, each of `share` inputs.
  SharedInput(pipeline::Stream const& input, pipeline::Options const& options, std::int64_t share);

  /// Returns the stream that a branch is given. It cannot be opened if `input` is empty or expired.
  static pipeline::Stream view(pipeline::Spec spec, std::weak_ptr<SharedInput> input = {});

  /// Lets the view be opened once more. It yields one share, or else whole shares until
  /// `close_soon` is called.
  void begin_turn(bool is_one_share);
  void close_soon() { is_closing_.store(true, std::memory_order_relaxed); }

  /// After a turn, these tell how many inputs the branch took, and whether it took all that it was
  /// allowed.
  std::int64_t taken() const { return taken_; }
  bool was_spent() const { return taken_ == limit_; }

  /// Whether the input has more elements. This consumes one, so call it only when a true answer is
  /// an error.
  bool has_more();

  /// Tells the input to give up, so that a branch's thread that is reading it can be joined.
  void stop() { stop_.requested = true; }

  /// Saves the input, together with the state of `branch` unless that is null.
  void save(pipeline::Writer& writer, pipeline::Cursor* branch);
  /// `open_branch` must open and return the branch that was saved, or return null if none was open.
  void restore(pipeline::Reader& reader, std::function<pipeline::Cursor*()> const& open_branch);

 private:
  class View;

  std::int64_t claim(std::int64_t wanted);
  void take_snapshot();

  pipeline::Stop stop_;
  std::unique_ptr<pipeline::Cursor> input_;
  std::int64_t share_;
  std::int64_t taken_ = 0;
  std::int64_t limit_ = 0;
  std::atomic<bool> is_closing_ = false;
  std::atomic<bool> was_opened_ = true;
  std::optional<pipeline::Writer> snapshot_;
};

}  // namespace choose_fastest
