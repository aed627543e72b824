// The map stage, which `optimize` fuses with the maps before it.
#include <algorithm>
#include <mutex>

#include "common/pipeline/columns.hpp"
#include "common/pipeline/stages.hpp"

namespace pipeline {

/// Holds two forms of a map: `written`, as the user gave it, and `longest`, fused with as many of
/// the preceding maps as possible.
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

/// Runs consecutive maps without fusing them: each function in turn, on one element at a time. It
/// uses a loop because cursors that call one another 50 deep overflow the CPU's return-address
/// predictor.
class MapRun final : public Stage {
 public:
  MapRun(Stream const& stream, Options const& options,
         std::vector<MapChain::Link const*> const& last_first)
      : Stage(stream, options, last_first.back()->input.open(options)) {
    for (auto const* link : last_first)
      maps_.push_back({link->function->bind(false), Tuple(link->input.width())});
    std::reverse(maps_.begin(), maps_.end());
  }

  bool next(Tensor* parts) override {
    auto* map = maps_.data();
    if (!input_->next(map->arguments.data())) return false;
    for (auto const* const last = &maps_.back(); map != last; ++map) {
      map->runner->run(map->arguments.data(), map[1].arguments.data());
    }
    map->runner->run(map->arguments.data(), parts);
    return true;
  }

 private:
  struct Bound {
    std::unique_ptr<Runner> runner;
    Tuple arguments;
  };

  std::vector<Bound> maps_;
};

std::unique_ptr<Cursor> open_map(Stream const& stream, Options const& options) {
  auto& chain = *stream.definition().map_chain;
  if (options.optimize) return std::make_unique<Map>(stream, options, chain.fused());
  std::vector<MapChain::Link const*> links{&chain.written};
  while (options.stats == nullptr && links.back()->input.definition().map_chain) {
    links.push_back(&links.back()->input.definition().map_chain->written);
  }
  if (links.size() == 1) return std::make_unique<Map>(stream, options, chain.written);
  return std::make_unique<MapRun>(stream, options, links);
}

}  // namespace

Stream map(Stream const& input, FunctionPtr function) {
  function->check_takes(input.spec(), "map");
  auto chain = std::make_shared<MapChain>();
  chain->written = {input, std::move(function)};
  return {{"map", chain->written.function->results(), input.length(), {input}, chain}, open_map};
}

}  // namespace pipeline
