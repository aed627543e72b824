// Runs fused steps on tiles: short buffers that each hold part of one value. A tile is reused once
// its value is no longer needed.
#include "control_flow/kernels/fused.hpp"

#include <algorithm>

#include "control_flow/kernels/streaming.hpp"

namespace control_flow {
namespace {

/// The elements in a tile. Longer tiles amortise the cost of a step, but fewer of them fit in L1.
constexpr std::size_t tile = 1024;

}  // namespace

bool Fused::serves(Graph const& graph) {
  return std::ranges::all_of(graph.nodes, [](Node const& node) {
    return is_elementwise(node.op) || (node.op == Op::constant && node.constant.is_scalar());
  });
}

bool Fused::serves_rows(Graph const& graph) {
  if (graph.parameters.empty() || !is_fixed(graph.parameters) || !serves(graph)) return false;
  auto const is_alike = [&](Type const& type) { return type.shape == graph.parameters[0].shape; };
  return std::ranges::all_of(graph.parameters, is_alike) &&
         std::ranges::all_of(graph.result_types(), is_alike);
}

Fused::Fused(Graph const& graph, bool scalars_are_single)
    : is_single_(graph.types.size()), places_(graph.types.size()) {
  for (auto const& type : graph.parameters) {
    bool const is_single = is_single_[argument_strides_.size()] =
        scalars_are_single && type.is_scalar();
    argument_strides_.push_back(is_single ? 0 : size_of(type.dtype));
  }
  std::vector<int> readers(graph.types.size());
  for (auto const& node : graph.nodes) {
    for (int const input : node.inputs) ++readers[input];
  }
  auto const steps_reading = readers;
  for (int const value : graph.results) ++readers[value];

  std::vector<bool> has_tile(graph.types.size());
  std::vector<void*> free_tiles;
  for (auto const& node : graph.nodes) {
    int const out = node.outputs[0];
    is_single_[out] =
        std::ranges::all_of(node.inputs, [&](int input) { return is_single_[input]; });
    if (node.op == Op::constant) {
      places_[out] = const_cast<void*>(node.constant.data());
      continue;
    }
    if (free_tiles.empty()) {
      free_tiles.push_back(
          tiles_.emplace_back(Tensor::allocate(DType::int64, Axes{tile})).mutable_data());
    }
    places_[out] = free_tiles.back();
    free_tiles.pop_back();
    has_tile[out] = true;
    int const x = node.inputs.front();
    int const y = node.inputs.back();
    auto const single = is_single_[x] == is_single_[y] ? Single::neither
                        : is_single_[x]                ? Single::x
                                                       : Single::y;
    auto const loop = find_loop(graph, node);
    auto const streaming = steps_reading[out] == 0 && readers[out] == 1 && !is_single_[out]
                               ? find_streaming_loop(node.op, graph.types[x].dtype)
                               : nullptr;
    steps_.push_back(
        {loop, streaming != nullptr ? streaming : loop, x, y, out, single, is_single_[out]});
    for (int const input : node.inputs) {
      if (--readers[input] == 0 && has_tile[input]) free_tiles.push_back(places_[input]);
    }
  }
  for (int const value : graph.results) {
    results_.push_back(
        {value, size_of(graph.types[value].dtype), has_tile[value] && !is_single_[value]});
    // If a value is returned twice, the second result is a copy.
    has_tile[value] = false;
  }
}

void Fused::run(void const* const* arguments, void* const* results, std::size_t first,
                std::size_t end, Stores stores) {
  bool const streams = stores == Stores::streamed;
  auto const target = [&](std::size_t i) {
    return static_cast<char*>(results[i]) + first * results_[i].bytes;
  };
  for (std::size_t count = 0; first < end; first += count) {
    count = std::min(tile, end - first);
    for (std::size_t i = 0; i < argument_strides_.size(); ++i) {
      places_[i] =
          const_cast<char*>(static_cast<char const*>(arguments[i])) + first * argument_strides_[i];
    }
    for (std::size_t i = 0; i < results_.size(); ++i) {
      if (results_[i].is_direct) places_[results_[i].value] = target(i);
    }
    for (auto const& step : steps_) {
      (streams ? step.streaming_loop : step.loop)(places_[step.x], places_[step.y],
                                                  places_[step.out], step.is_single ? 1 : count,
                                                  step.single);
    }
    for (std::size_t i = 0; i < results_.size(); ++i) {
      if (!results_[i].is_direct) store(results_[i], target(i), count);
    }
  }
  if (streams) finish_streaming();
}

void Fused::store(Result const& result, char* target, std::size_t count) const {
  void const* const source = places_[result.value];
  if (is_single_[result.value]) {
    for (std::size_t i = 0; i < count; ++i)
      std::memcpy(target + i * result.bytes, source, result.bytes);
  } else {
    std::memcpy(target, source, count * result.bytes);
  }
}

}  // namespace control_flow
