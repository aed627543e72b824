// The repeat stage.
#include "common/pipeline/stages.hpp"

namespace pipeline {
namespace {

/// An endless repeat ends after this many empty passes in a row. One would be too few, because a
/// pass that draws random numbers can be empty by chance.
constexpr std::int64_t max_empty_passes = 100;

class Repeat final : public Cursor {
 public:
  Repeat(Stream const& stream, Options const& options, std::int64_t count)
      : Cursor(stream, options), count_(count) {}

  bool next(Tensor* parts) override {
    while (input_ || open_pass()) {
      if (input_->next(parts)) {
        empty_passes_ = -1;
        return true;
      }
      end_pass();
    }
    return false;
  }

  void save(Writer& writer) override {
    writer.integer(pass_);
    writer.integer(empty_passes_);
    writer.integer(input_ ? 1 : 0);
    if (input_) input_->save(writer);
  }

  void restore(Reader& reader) override {
    pass_ = reader.integer(0, count_ == endless ? Reader::max_count : count_);
    empty_passes_ = reader.integer(-1);
    if (!reader.flag()) return;
    Reader::require(open_pass());
    input_->restore(reader);
  }

 private:
  void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    while (filled < wanted && (input_ || open_pass())) {
      auto const before = filled;
      input_->pull(columns, filled, wanted);
      if (filled > before) empty_passes_ = -1;
      if (filled < wanted) end_pass();
    }
  }

  [[gnu::noinline]] bool open_pass() {
    if (count_ == endless ? empty_passes_ >= max_empty_passes : pass_ == count_) return false;
    options().throw_if_stopped();
    input_ = input_stream().open(options().in_pass(pass_));
    return true;
  }

  [[gnu::noinline]] void end_pass() {
    input_.reset();
    ++pass_;
    ++empty_passes_;
  }

  std::int64_t count_;
  std::int64_t pass_ = 0;
  // The number of empty passes in a row before the current pass, or -1 once the current pass has
  // yielded an element.
  std::int64_t empty_passes_ = 0;
  std::unique_ptr<Cursor> input_;
};

std::int64_t repeated_length(std::int64_t length, std::int64_t count) {
  if (length == 0 || count == 0) return 0;
  if (length == unknown) return unknown;
  if (length == endless || count == endless) return endless;
  std::int64_t product = 0;
  return __builtin_mul_overflow(length, count, &product) ? unknown : product;
}

}  // namespace

Stream repeat(Stream const& input, std::int64_t count) {
  if (count != endless) check_setting("repeat: count", count, 0);
  return make_stream<Repeat>({fmt::format("repeat({})", count),
                              input.spec(),
                              repeated_length(input.length(), count),
                              {input}},
                             count);
}

}  // namespace pipeline
