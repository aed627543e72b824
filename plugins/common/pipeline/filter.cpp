// The filter stage.
#include "common/pipeline/columns.hpp"
#include "common/pipeline/stages.hpp"

namespace pipeline {
namespace {

class Filter final : public Stage {
 public:
  Filter(Stream const& stream, Options const& options, FunctionPtr const& predicate)
      : Stage(stream, options), predicate_(predicate->bind(options.optimize)) {}

  bool next(Tensor* parts) override {
    for (Tensor keeps; input_->next(parts); options().throw_if_stopped()) {
      predicate_->run(parts, &keeps);
      if (keeps.scalar<bool>()) return true;
    }
    return false;
  }

 private:
  // Filters in place in the caller's columns. It asks the input only for as many rows as are still
  // missing, so it never reads ahead.
  void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    if (!predicate_->has_blocks()) return pull_each(columns, filled, wanted);
    if (!layout_) layout_.emplace(stream().spec());
    std::uint8_t keeps[block_rows];
    std::int32_t kept[block_rows];
    void* const results[] = {keeps};
    for (; filled < wanted; options().throw_if_stopped()) {
      auto const asked = std::min(wanted, filled + block_rows);
      auto end = filled;
      auto const error = attempt([&] { input_->pull(columns, end, asked); });
      predicate_->run_block(layout_->from(columns, filled), results, end - filled);
      std::size_t count = 0;
      for (std::int32_t row = 0; row < end - filled; ++row) {
        kept[count] = row;
        count += keeps[row] != 0 ? 1 : 0;
      }
      layout_->compact(columns, filled, {kept, count});
      filled += static_cast<std::int64_t>(count);
      if (error) std::rethrow_exception(error);
      if (end < asked) return;
    }
  }

  std::unique_ptr<Runner> predicate_;
  std::optional<Layout> layout_;
};

}  // namespace

Stream filter(Stream const& input, FunctionPtr predicate) {
  predicate->check_takes(input.spec(), "filter");
  if (predicate->results() != Spec{type_of<bool>()}) {
    fail("filter: expected a predicate that gives [bool], got {}", to_string(predicate->results()));
  }
  return make_stream<Filter>({"filter", input.spec(), input.length() == 0 ? 0 : unknown, {input}},
                             std::move(predicate));
}

}  // namespace pipeline
