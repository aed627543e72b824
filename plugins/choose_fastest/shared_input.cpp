// Counts the inputs that a branch takes, and saves the input at the same moment as the branch.
#include "choose_fastest/shared_input.hpp"

#include <algorithm>

namespace choose_fastest {

using namespace pipeline;

namespace {

constexpr std::int64_t no_limit = INT64_MAX;

}  // namespace

class SharedInput::View final : public Cursor {
 public:
  View(Stream const& stream, Options const& options, std::weak_ptr<SharedInput> const& input)
      : Cursor(stream, options), shared_(input.lock()) {
    if (!shared_) fail("a branch may open its input only when its own result is opened or read");
    if (shared_->was_opened_.exchange(true)) fail("a branch may open its input only once");
    input_ = shared_->input_.get();
  }

  bool next(Tensor* parts) override { return shared_->claim(1) == 1 && input_->next(parts); }

  // The snapshot is taken here because a branch that reads ahead is paused only while it saves its
  // own input.
  void save(Writer& /*writer*/) override { shared_->take_snapshot(); }
  void restore(Reader& /*reader*/) override {}

 private:
  // Forwards the whole request, so that a branch that batches pays no cost here for each element.
  void pull_each(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    input_->pull(columns, filled, filled + shared_->claim(wanted - filled));
  }

  void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    View::pull_each(columns, filled, wanted);
  }

  std::shared_ptr<SharedInput> shared_;
  Cursor* input_ = nullptr;
};

SharedInput::SharedInput(Stream const& input, Options const& options, std::int64_t share)
    : stop_{options.stop},
      input_(input.open({options.optimize, options.pass, options.stats, &stop_})),
      share_(share) {}

Stream SharedInput::view(Spec spec, std::weak_ptr<SharedInput> input) {
  return make_stream<View>({"view", std::move(spec)}, std::move(input));
}

void SharedInput::begin_turn(bool is_one_share) {
  taken_ = 0;
  limit_ = is_one_share ? share_ : no_limit;
  is_closing_.store(false, std::memory_order_relaxed);
  was_opened_.store(false, std::memory_order_release);
}

// Reserves up to `wanted` inputs, and returns how many the turn allows. Counting before the read
// leaves the view nothing to do after it. The count is too high only once the input has ended.
inline std::int64_t SharedInput::claim(std::int64_t wanted) {
  if (is_closing_.load(std::memory_order_relaxed) && limit_ == no_limit) [[unlikely]] {
    limit_ = taken_ + (share_ - taken_ % share_) % share_;
  }
  auto const count = std::min(wanted, limit_ - taken_);
  taken_ += count;
  return count;
}

bool SharedInput::has_more() { return input_->next(Tuple(input_->stream().width()).data()); }

void SharedInput::take_snapshot() {
  auto& writer = snapshot_.emplace();
  input_->save(writer);
  writer.integer(taken_);
  writer.integer(limit_);
}

void SharedInput::save(Writer& writer, Cursor* branch) {
  snapshot_.reset();
  Writer state;
  if (branch != nullptr) branch->save(state);
  if (!snapshot_) take_snapshot();
  writer.text(snapshot_->bytes());
  writer.integer(is_closing_ ? 1 : 0);
  writer.integer(was_opened_ ? 1 : 0);
  writer.text(state.bytes());
}

void SharedInput::restore(Reader& reader, std::function<Cursor*()> const& open_branch) {
  Reader snapshot(reader.text());
  input_->restore(snapshot);
  taken_ = snapshot.integer();
  limit_ = snapshot.integer(taken_, no_limit);
  is_closing_ = reader.flag();
  bool const was_opened = reader.flag();
  Reader state(reader.text());
  was_opened_ = false;
  if (auto* const branch = open_branch()) branch->restore(state);
  if (was_opened) was_opened_ = true;
  Reader::require(snapshot.is_spent() && state.is_spent());
}

}  // namespace choose_fastest
