// Implements `stream`: a cursor that chooses the fastest of several equal streams.
#include <algorithm>

#include "choose_fastest/chooser.hpp"

namespace choose_fastest {
namespace {

using namespace pipeline;

class Choosing final : public Cursor {
 public:
  Choosing(Stream const& stream, Options const& options, std::int64_t experiments,
           Clock const& clock)
      : Cursor(stream, options), experiments_(experiments), clock_(clock) {
    for (auto const& input : stream.definition().inputs) inputs_.push_back(input.open(options));
    timings_.resize(inputs_.size());
  }

  bool next(Tensor* parts) override {
    return chosen_ < 0 ? experiment(parts) : inputs_[chosen_]->next(parts);
  }

  void save(Writer& writer) override {
    writer.integer(chosen_);
    if (chosen_ >= 0) return inputs_[chosen_]->save(writer);
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      choose_fastest::save(writer, timings_[i]);
      inputs_[i]->save(writer);
    }
  }

  void restore(Reader& reader) override {
    if (auto const chosen = reader.integer(-1, std::ssize(inputs_) - 1); chosen >= 0) {
      choose(chosen);
      return inputs_[chosen]->restore(reader);
    }
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      timings_[i] = restore_timings(reader, experiments_ - 1);
      Reader::require(timings_[i].size() == timings_[0].size());
      inputs_[i]->restore(reader);
    }
  }

  std::optional<double> counter(std::string_view name) const override {
    if (name == "chosen_branch" && chosen_ >= 0) return chosen_;
    return std::nullopt;
  }

 private:
  void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    if (chosen_ < 0) {
      pull_each(columns, filled,
                filled + std::min(wanted - filled, experiments_ - std::ssize(timings_[0])));
    }
    if (chosen_ >= 0) inputs_[chosen_]->pull(columns, filled, wanted);
  }

  /// Reads and times one element of each input. The inputs take turns at going first, because the
  /// first read runs with cold caches.
  bool experiment(Tensor* parts) {
    auto const done = timings_[0].size();
    std::optional<std::size_t> ended;
    std::optional<std::size_t> going;
    for (std::size_t step = 0; step < inputs_.size(); ++step) {
      auto const i = (done + step) % inputs_.size();
      auto const start = clock_();
      (inputs_[i]->next(parts) ? going : ended) = i;
      if (going == i) timings_[i].push_back(std::max(Duration(), clock_() - start));
    }
    if (ended && going) {
      fail("inputs[{}]: expected the length of inputs[{}], and it ended after {} elements", *ended,
           *going, done);
    }
    if (std::ssize(timings_[0]) == experiments_) {
      choose(std::ranges::min_element(timings_, {}, score) - timings_.begin());
    }
    return going.has_value();
  }

  void choose(std::int64_t chosen) {
    chosen_ = chosen;
    for (std::int64_t i = 0; i < std::ssize(inputs_); ++i) {
      if (i != chosen) inputs_[i].reset();
    }
  }

  std::int64_t experiments_;
  Clock const& clock_;
  std::vector<std::unique_ptr<Cursor>> inputs_;
  std::vector<Timings> timings_;
  std::int64_t chosen_ = -1;
};

std::string length_text(std::int64_t length) {
  return length == endless ? "endless" : std::to_string(length);
}

}  // namespace

Stream stream(std::vector<Stream> const& inputs, std::int64_t experiments, Clock clock) {
  if (inputs.size() < 2) fail("inputs: expected at least 2 streams, got {}", inputs.size());
  check_setting("experiments", experiments, 1);
  Spec spec = inputs[0].spec();
  std::int64_t length = unknown;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!unify(spec, inputs[i].spec())) {
      fail("inputs[{}]: expected elements of {} like those before it, got {}", i, to_string(spec),
           to_string(inputs[i].spec()));
    }
    if (length == unknown) length = inputs[i].length();
    if (inputs[i].length() != unknown && inputs[i].length() != length) {
      fail("inputs[{}]: expected the length {} like those before it, got {}", i,
           length_text(length), length_text(inputs[i].length()));
    }
  }
  return make_stream<Choosing>({fmt::format("fastest({})", experiments), spec, length, inputs},
                               experiments, std::move(clock));
}

}  // namespace choose_fastest
