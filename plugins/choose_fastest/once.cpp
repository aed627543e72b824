// The policy `once`, which works as TensorFlow's does: one trial for each branch, then a final
// choice.
#include <algorithm>

#include "choose_fastest/chooser.hpp"

namespace choose_fastest {
namespace {

class Once final : public Chooser {
 public:
  explicit Once(std::int64_t branches) : branches_(branches) {}

  Turn next_turn() override {
    if (std::ssize(scores_) < branches_) return {std::ssize(scores_)};
    return {chosen_, false};
  }

  void record(std::int64_t /*branch*/, Timings const& timings, Duration /*close_time*/) override {
    if (!chosen()) scores_.push_back(score(timings));
    decide();
  }

  void save(pipeline::Writer& writer) const override { choose_fastest::save(writer, scores_); }

  void restore(pipeline::Reader& reader) override {
    scores_ = restore_timings(reader, branches_);
    decide();
  }

 private:
  void decide() {
    if (std::ssize(scores_) == branches_)
      chosen_ = std::ranges::min_element(scores_) - scores_.begin();
  }

  std::int64_t branches_;
  Timings scores_;
};

}  // namespace

std::unique_ptr<Chooser> make_once(std::int64_t branches) {
  return std::make_unique<Once>(branches);
}

}  // namespace choose_fastest
