// Runs a step: produces its inputs as oneTBB tasks, and passes them to the collector.
#include "accumulate_n/step/step.hpp"

#include <oneapi/tbb/concurrent_queue.h>
#include <oneapi/tbb/parallel_for.h>

#include <numeric>

#include "accumulate_n/step/collector.hpp"
#include "accumulate_n/step/link.hpp"
#include "common/compute/philox_fill.hpp"
#include "common/compute/threads.hpp"
#include "common/random/philox.hpp"

namespace accumulate_n {
namespace {

// Shorter vectors use one thread: a task would finish before another core could fetch the
// accumulator into its cache.
constexpr std::size_t min_size_to_share = 2048;

/// Returns, for each k, the position in the list of terms of the k-th input to be produced.
std::vector<std::size_t> list_places(StepOptions const& options) {
  std::vector<std::size_t> places(options.inputs);
  std::iota(places.begin(), places.end(), 0);
  if (options.order == Order::reversed) std::ranges::reverse(places);
  if (options.order == Order::unordered) {  // not std::shuffle, which varies by library
    for (std::size_t k = 1; k < places.size(); ++k) {
      std::swap(places[k], places[philox::block(options.seed, k).pair(0) % (k + 1)]);
    }
  }
  return places;
}

}  // namespace

class Step::Graph {
 public:
  explicit Graph(StepOptions const& options)
      : options_(options),
        places_(list_places(options)),
        pool_(options.size),
        collector_(options.method, pool_) {
    handed_on_.set_capacity(1);
  }

  std::span<float const> run(std::uint64_t seed) {
    seed_ = seed;
    collector_.begin();
    compute::with_threads(threads_, [this] { produce(); });
    return {collector_.finish(options_.threads), options_.size};
  }

  std::size_t peak_bytes() const { return pool_.peak_bytes(); }

 private:
  void produce() {
    if (options_.order == Order::replicated) return collector_.receive(places_, uniform(0));
    if (options_.order == Order::unordered) {
      tbb::parallel_for(std::size_t{0}, options_.inputs, [this](std::size_t k) {
        collector_.receive({&places_[k], 1}, uniform(k));
      });
      return;
    }
    chain();
  }

  Buffer uniform(std::size_t k) {
    Buffer input = pool_.take();
    compute::fill_uniform(seed_, 0, k, {input.get(), options_.size});
    return input;
  }

  /// Produces and adds the chain on one thread, whose cache holds the previous link. Fetching a
  /// link into another core's cache takes longer than adding it.
  void chain() {
    for (std::size_t k = 0; k < options_.inputs; ++k) {
      Buffer input = k == 0 ? uniform(0) : pool_.take();
      if (Buffer previous; handed_on_.try_pop(previous))
        fill_next_link(previous.get(), {input.get(), options_.size});
      if (k + 1 < options_.inputs) handed_on_.push(input);
      collector_.receive({&places_[k], 1}, std::move(input));
    }
  }

  StepOptions options_;
  int threads_ = options_.size < min_size_to_share ? 1 : options_.threads;
  std::vector<std::size_t> places_;
  BufferPool pool_;
  Collector collector_;
  tbb::concurrent_bounded_queue<Buffer> handed_on_;
  std::uint64_t seed_ = 0;
};

Step::Step(StepOptions const& options) : graph_(std::make_unique<Graph>(options)) {}
Step::~Step() = default;

std::span<float const> Step::run(std::uint64_t seed) { return graph_->run(seed); }
std::size_t Step::peak_bytes() const { return graph_->peak_bytes(); }

}  // namespace accumulate_n
