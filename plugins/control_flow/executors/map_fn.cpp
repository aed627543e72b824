// Implements map_fn by dividing the rows among lanes, each of which is a task on one thread. A
// compiled element-wise function treats all the rows as one flat array.
#include "control_flow/executors/map_fn.hpp"

#include <algorithm>
#include <mutex>

#include "control_flow/executors/tasks.hpp"
#include "control_flow/kernels/fused.hpp"

namespace control_flow {
namespace {

/// A lane needs about this many elements, or its work is over before its thread has woken.
constexpr std::size_t min_elements_in_a_lane = std::size_t{1} << 17U;
/// More shares balance rows of unequal cost better, but cause more contention for the next share.
constexpr std::int64_t shares_in_a_lane = 16;

/// Divides `count` items into shares. Each lane calls `take`, which calls `work(first, end)` on one
/// share after another until all are done or any has failed.
class Shares {
 public:
  Shares(std::int64_t count, std::int64_t lanes, std::int64_t multiple)
      : count_(count), size_((count / (lanes * shares_in_a_lane * multiple) + 1) * multiple) {}

  template <class Work>
  void take(Work work) {
    for (std::int64_t first = 0; (first = next_.fetch_add(size_)) < count_;) {
      if (auto const error =
              pipeline::attempt([&] { work(first, std::min(first + size_, count_)); })) {
        next_ = count_;
        has_failed_ = true;
        std::rethrow_exception(error);
      }
    }
  }

  bool has_failed() const { return has_failed_.load(std::memory_order_relaxed); }

 private:
  std::int64_t count_;
  std::int64_t size_;
  std::atomic<std::int64_t> next_ = 0;
  std::atomic<bool> has_failed_ = false;
};

class MapFn final : public Runner {
 public:
  MapFn(Node const& node, Execution const& execution)
      : node_(node),
        function_(*node.graphs[0]),
        execution_(execution),
        is_fused_(execution.executor == Executor::compiled && Fused::serves_rows(function_)) {}

  void run(Tensor const* arguments, Tensor* results) override {
    std::span const elements(arguments, node_.inputs.size());
    auto const rows = count_rows(elements, "map_fn: elements");
    auto const allocate = [&](Spec const& spec) {
      std::vector<void*> memory;
      for (auto [dtype, shape] : spec) {
        // A length varies here only if there are no rows.
        std::ranges::replace(shape, pipeline::varies, 0);
        memory.push_back(results[memory.size()].reuse(dtype, shape));
      }
      return memory;
    };
    if (rows > 0 && !is_fused_) {
      return map_rows(elements, rows,
                      {[this] { return make_function(); }, allocate, node_.parallel_iterations,
                       execution_.threads});
    }
    auto const memory = allocate(stacked(function_.result_types(), rows));
    if (rows > 0 && !memory.empty()) run_fused(elements, memory, results->bytes());
  }

 private:
  pipeline::Opaque make_function() const {
    return [runner = std::shared_ptr(control_flow::bind(function_, execution_)),
            count = function_.results.size()](std::span<Tensor const> arguments, Tuple& results) {
      results.resize(count);
      runner->run(arguments.data(), results.data());
    };
  }

  void run_fused(std::span<Tensor const> elements, std::vector<void*> const& results,
                 std::size_t bytes) const {
    std::vector<void const*> arguments;
    for (auto const& tensor : elements) arguments.push_back(tensor.data());
    auto const size = elements[0].size();
    auto const lanes =
        std::min<std::int64_t>({node_.parallel_iterations, execution_.threads,
                                static_cast<std::int64_t>(size / min_elements_in_a_lane) + 1});
    Shares shares(static_cast<std::int64_t>(size), lanes, 4096);
    run_lanes(lanes, execution_.threads, [&](std::int64_t /*lane*/) {
      Fused fused(function_, false);
      shares.take([&](std::size_t first, std::size_t end) {
        fused.run(arguments.data(), results.data(), first, end, Fused::stores_for(bytes));
      });
    });
  }

  Node const& node_;
  Graph const& function_;
  Execution execution_;
  bool is_fused_;
};

}  // namespace

void map_rows(std::span<Tensor const> elements, std::int64_t rows, RowMapping const& mapping) {
  std::mutex mutex;
  std::int64_t first_row = -1;
  Spec first_types;
  std::vector<void*> memory;
  auto const settle = [&](Tuple const& results, std::int64_t row) {
    std::scoped_lock const lock(mutex);
    if (first_row >= 0) return;
    memory = mapping.allocate(stacked(first_types = spec_of(results), rows));
    first_row = row;
  };

  auto const lanes = std::min<std::int64_t>({mapping.parallel_iterations, mapping.threads, rows});
  Shares shares(rows, lanes, 1);
  run_lanes(lanes, mapping.threads, [&](std::int64_t /*lane*/) {
    auto const function = mapping.make_function();
    Tuple arguments(elements.size());
    Tuple results;
    bool is_settled = false;
    shares.take([&](std::int64_t row, std::int64_t end) {
      for (; row < end && !shares.has_failed(); ++row) {
        for (std::size_t i = 0; i < elements.size(); ++i) arguments[i].set_row(elements[i], row);
        function(arguments, results);
        if (!std::exchange(is_settled, true)) settle(results, row);
        if (!fits(results, first_types)) {
          fail("fn: row {}: expected the results {} like row {}, got {}", row,
               to_string(first_types), first_row, to_string(spec_of(results)));
        }
        for (std::size_t i = 0; i < results.size(); ++i) results[i].write_to(memory[i], row);
      }
    });
  });
}

std::unique_ptr<Runner> bind_map_fn(Node const& node, Execution const& execution) {
  return std::make_unique<MapFn>(node, execution);
}

}  // namespace control_flow
