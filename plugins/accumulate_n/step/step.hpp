// One step of a dataflow program: tasks produce n vectors, and one of four methods adds them.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace accumulate_n {

/// How the inputs depend on each other, and their order in the list of terms.
enum class Order {
  replicated,  // one uniform vector, listed n times
  unordered,   // independent uniform vectors, in a shuffled list
  ordered,     // x0 uniform, then x(k) = tanh(1 + x(k - 1)); listed as produced
  reversed,    // the same chain as `ordered`, listed backwards
};

/// When the adding starts.
enum class Method {
  add_n,  // when all inputs exist
  first,  // when the list's first input exists, which gives the accumulator its shape
  merge,  // when any input exists
  shape,  // at once, because the shape is known in advance
};

struct StepOptions {
  Order order;
  Method method;
  std::size_t size;
  std::size_t inputs;  // at least 1
  int threads;
  std::uint64_t seed;  // shuffles the list for Order::unordered
};

class Step {
 public:
  explicit Step(StepOptions const& options);
  ~Step();

  /// Runs the step and returns the sum, which is valid until the next run. Input k comes from
  /// Philox stream k of the seed.
  std::span<float const> run(std::uint64_t seed);

  /// Returns the most memory that the inputs and the sum have held at once, over all runs.
  std::size_t peak_bytes() const;

 private:
  class Graph;
  std::unique_ptr<Graph> graph_;
};

/// Computes the sum that Step::run should give, in plain scalar code and double precision.
std::vector<double> expected_sum(StepOptions const& options, std::uint64_t seed);

}  // namespace accumulate_n
