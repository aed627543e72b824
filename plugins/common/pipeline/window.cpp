// The skip and take stages.
#include <algorithm>

#include "common/pipeline/stages.hpp"

namespace pipeline {
namespace {

class Countdown : public Stage {
 public:
  Countdown(Stream const& stream, Options const& options, std::int64_t count)
      : Stage(stream, options), left_(count) {}

  void save(Writer& writer) final {
    writer.integer(left_);
    input_->save(writer);
  }

  void restore(Reader& reader) final {
    left_ = reader.integer(0, left_);
    input_->restore(reader);
  }

 protected:
  std::int64_t left_;
};

class Skip final : public Countdown {
 public:
  using Countdown::Countdown;

  bool next(Tensor* parts) override {
    if (left_ > 0) pass_over();
    return input_->next(parts);
  }

 private:
  void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    if (left_ > 0 && filled < wanted) pass_over();
    input_->pull(columns, filled, wanted);
  }

  void pass_over() {
    for (Tuple parts(stream().width()); left_ > 0 && input_->next(parts.data()); --left_) {
      options().throw_if_stopped();
    }
  }
};

class Take final : public Countdown {
 public:
  using Countdown::Countdown;

  bool next(Tensor* parts) override {
    if (left_ == 0) return false;
    --left_;
    return input_->next(parts);
  }

 private:
  void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    auto const count = std::min(wanted - filled, left_);
    left_ -= count;
    input_->pull(columns, filled, filled + count);
  }
};

}  // namespace

Stream skip(Stream const& input, std::int64_t count) {
  check_setting("skip: count", count, 0);
  auto const length =
      input.length() < 0 ? input.length() : std::max<std::int64_t>(input.length() - count, 0);
  return make_stream<Skip>({fmt::format("skip({})", count), input.spec(), length, {input}}, count);
}

Stream take(Stream const& input, std::int64_t count) {
  check_setting("take: count", count, 0);
  auto const length =
      input.length() == endless || count == 0 ? count : std::min(input.length(), count);
  return make_stream<Take>({fmt::format("take({})", count), input.spec(), length, {input}}, count);
}

}  // namespace pipeline
