// Runs a graph of element-wise nodes tile by tile, so that what lies between them stays in L1.
#pragma once

#include "control_flow/kernels/loops.hpp"

namespace control_flow {

class Fused {
 public:
  /// Whether each node is element-wise or a scalar constant.
  static bool serves(Graph const& graph);
  /// Whether, too, the parameters and results all have one fixed shape. Then many calls are one.
  static bool serves_rows(Graph const& graph);

  /// An argument is a run of elements, or one number for them all if `scalars_are_single` and it
  /// is declared a scalar. The graph must outlive it.
  Fused(Graph const& graph, bool scalars_are_single);

  enum class Stores { cached, streamed };
  /// Streaming is faster only for results that would not stay in the caches anyway.
  static Stores stores_for(std::size_t bytes) {
    return bytes >= (std::size_t{16} << 20U) ? Stores::streamed : Stores::cached;
  }

  /// Computes the elements from `first` up to `end`.
  void run(void const* const* arguments, void* const* results, std::size_t first, std::size_t end,
           Stores stores = Stores::cached);

 private:
  struct Step {
    Loop loop;
    Loop streaming_loop;  // `loop`, unless only the caller reads its result.
    int x, y, out;
    Single single;
    bool is_single;
  };

  struct Result {
    int value;
    std::size_t bytes;
    bool is_direct;  // Its step can write it in place.
  };

  void store(Result const& result, char* target, std::size_t count) const;

  std::vector<Step> steps_;
  std::vector<Result> results_;
  std::vector<std::size_t> argument_strides_;
  std::vector<bool> is_single_;
  Tuple tiles_;
  std::vector<void*> places_;  // Where each value lies, for this tile.
};

}  // namespace control_flow
