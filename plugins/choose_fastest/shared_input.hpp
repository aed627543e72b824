// The one input of all branches, and the view through which each reads its turn's share of it.
#pragma once

#include "common/pipeline/stream.hpp"

namespace choose_fastest {

/// The branch whose turn it is reads it, perhaps from a thread of its own. Its owner calls the
/// rest, and only `close_soon` while the branch runs.
class SharedInput {
 public:
  /// A turn takes a whole number of shares, each of `share` inputs.
  SharedInput(pipeline::Stream const& input, pipeline::Options const& options, std::int64_t share);

  /// What a branch is given. With no `input`, or once that is gone, it cannot be opened.
  static pipeline::Stream view(pipeline::Spec spec, std::weak_ptr<SharedInput> input = {});

  /// Lets the view be opened once more: for one share, or for as many as come before `close_soon`.
  void begin_turn(bool is_one_share);
  void close_soon() { is_closing_.store(true, std::memory_order_relaxed); }

  /// After a turn: the inputs that it took, and whether those were all that it was given.
  std::int64_t taken() const { return taken_; }
  bool was_spent() const { return taken_ == limit_; }

  /// Reads an element to find out, so it is for a turn that either was the last or is an error.
  bool has_more();

  /// Tells the input to give up, so that a branch's thread that is inside it can be joined.
  void stop() { stop_.requested = true; }

  /// With the state of the branch, if one is open.
  void save(pipeline::Writer& writer, pipeline::Cursor* branch);
  /// `open_branch` gives the cursor whose state was saved, if there was one.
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
