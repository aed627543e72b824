// The map stage, which `optimize` fuses with the maps before it.
#include <mutex>

#include "common/pipeline/columns.hpp"
#include "common/pipeline/stages.hpp"

namespace pipeline {

/// A map as it was written, and with as many of the maps before it as can be fused into it.
struct MapChain {
  struct Link {
    Stream input;
    FunctionPtr function;
  };

  Link const& fused() {
    std::call_once(once, [this] {
      longest = written;
      auto const& before = written.input.definition().map_chain;
      if (!before) return;
      auto const& [input, function] = before->fused();
      if (auto both = function->then(*written.function)) longest = {input, std::move(both)};
    });
    return longest;
  }

  Link written;
  Link longest;
  std::once_flag once;
};

namespace {

class Map final : public Stage {
 public:
  Map(Stream const& stream, Options const& options, MapChain::Link const& link)
      : Stage(stream, options, link.input.open(options)),
        runner_(link.function->bind(options.optimize)),
        arguments_(link.input.width()) {}

  bool next(Tensor* parts) override {
    if (!input_->next(arguments_.data())) return false;
    runner_->run(arguments_.data(), parts);
    return true;
  }

 private:
  void pull_block(void* const* columns, std::int64_t& filled, std::int64_t wanted) override {
    if (!runner_->has_blocks()) return pull_each(columns, filled, wanted);
    if (!blocks_) blocks_.emplace(Block(input_->stream().spec()), Layout(stream().spec()));
    auto& block = blocks_->first;
    while (filled < wanted) {
      auto const asked = std::min(wanted - filled, block.capacity());
      std::int64_t rows = 0;
      auto const error = attempt([&] { input_->pull(block.columns(), rows, asked); });
      runner_->run_block(block.columns(), blocks_->second.from(columns, filled), rows);
      filled += rows;
      if (error) std::rethrow_exception(error);
      if (rows < asked) return;
    }
  }

  std::unique_ptr<Runner> runner_;
  Tuple arguments_;
  std::optional<std::pair<Block, Layout>> blocks_;
};

}  // namespace

Stream map(Stream const& input, FunctionPtr function) {
  function->check_takes(input.spec(), "map");
  auto chain = std::make_shared<MapChain>();
  chain->written = {input, std::move(function)};
  return {{"map", chain->written.function->results(), input.length(), {input}, chain},
          [](Stream const& stream, Options const& options) {
            auto& maps = *stream.definition().map_chain;
            return std::make_unique<Map>(stream, options,
                                         options.optimize ? maps.fused() : maps.written);
          }};
}

}  // namespace pipeline
