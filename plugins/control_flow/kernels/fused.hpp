// Runs a graph of element-wise nodes tile by tile, so that intermediate values stay in the L1
// cache.
#pragma once

#include "control_flow/kernels/loops.hpp"

namespace control_flow {

class Fused {
 public:
  /// Whether the graph can be fused: each node is element-wise or a scalar constant.
  static bool serves(Graph const& graph);
  /// Whether the graph can be fused, and its parameters and results all have one fixed shape. Calls
  /// on many rows can then run as one call on a longer array.
  static bool serves_rows(Graph const& graph);

  /// Each argument is an array of elements. If `scalars_are_single`, an argument declared as a
  /// scalar is instead one number that applies to every element. The graph must outlive this
  /// object.
  Fused(Graph const& graph, bool scalars_are_single);

  enum class Stores { cached, streamed };
  /// Chooses streaming stores only for results too large to stay in the caches; otherwise they are
  /// slower.
  static Stores stores_for(std::size_t bytes) {
    return bytes >= (std::size_t{16} << 20U) ? Stores::streamed : Stores::cached;
  }

  /// Computes the elements from `first` up to `end`.
  void run(void const* const* arguments, void* const* results, std::size_t first, std::size_t end,
           Stores stores = Stores::cached);

 private:
  struct Step {
    Loop loop;
    // Equals `loop`, unless the step's output is a result that no other step reads.
    Loop streaming_loop;
    int x, y, out;
    Single single;
    bool is_single;
  };

  struct Result {
    int value;
    std::size_t bytes;
    bool is_direct;  // whether its step can write straight to the caller's memory
  };

  void store(Result const& result, char* target, std::size_t count) const;

  std::vector<Step> steps_;
  std::vector<Result> results_;
  std::vector<std::size_t> argument_strides_;
  std::vector<bool> is_single_;
  Tuple tiles_;
  std::vector<void*> places_;  // the address of each value, for the current tile
};

}  // namespace control_flow
