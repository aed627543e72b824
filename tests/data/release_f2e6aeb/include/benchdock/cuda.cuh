// Cases and implementations on an NVIDIA GPU. Include it in a .cu file, in place of plugin.hpp.
#pragma once

#include <benchdock/detail/cuda_queue.cuh>
#include <benchdock/plugin.hpp>

#pragma GCC visibility push(hidden)
namespace benchdock::cuda {
namespace detail {

template <class T>
T setting(State const& state, char const* name, T fallback) {
  auto const* const value = benchdock::detail::host->setting(state.raw(), name);
  return value == nullptr ? fallback : benchdock::detail::value_as<T>(value, "setting", name);
}

inline Cache cache_setting(State const& state) {
  return setting<std::string>(state, "gpu_cache", "cold") == "hot" ? Cache::hot : Cache::cold;
}

template <class Launch>
void time_launches(State& state, Cache cache, Launch launch) {
  auto const* const host = benchdock::detail::host;
  describe_device(state);
  CudaQueue queue(current_stream());
  GpuTimer<CudaQueue> timer(queue, cache);
  timer.warm_up(launch);
  while (auto const count = host->next_slice(state.raw())) {
    auto const slice = timer.time_slice(launch, count);
    host->report_time(state.raw(), BD_CLOCK_GPU, slice.time.count(), slice.launches);
  }
  state.set_counter("peak_bytes_per_second", peak_bytes_per_second());
  state.set_counter("sm_clock_mhz", std::round(timer.usual_mhz()));
  if (!timer.is_gated()) state.set_counter("includes_launch_cost", 1);
  if (timer.uses_other_streams()) state.set_counter("uses_other_streams", 1);
}

}  // namespace detail

/// Selects the GPU that the `device` setting names, or skips the case if there is no GPU. Call this
/// before any other use of CUDA. Returns the stream that `measure` will use.
inline cudaStream_t open(State const& state) {
  return detail::select_device(detail::setting(state, "device", 0));
}

/// Times `body(stream)`, which queues one iteration's work, on the GPU's own clock. The body also
/// runs a few times untimed.
template <class Body>
void measure(State& state, Cache cache, Body&& body) {
  static_assert(std::is_invocable_v<Body&, cudaStream_t>,
                "benchdock: cuda::measure calls body with a cudaStream_t");
  if (detail::current_device() != detail::setting(state, "device", 0)) {
    throw Error(BD_ERROR, "call benchdock::cuda::open(state) before using the GPU");
  }
  detail::time_launches(state, cache, [&body, stream = open(state)] { body(stream); });
}

/// Times `body(stream)` as above, with a cold or hot cache as the setting `gpu_cache` says.
template <class Body>
void measure(State& state, Body&& body) {
  measure(state, detail::cache_setting(state), body);
}

/// The stream on which an implementation queues its work.
inline cudaStream_t stream(Call const& call) { return static_cast<cudaStream_t>(call.stream()); }

/// Returns the CUDA device table, to pass to Impl::on. The implementation's tensors are then in the
/// GPU's memory, and the worker runtime copies them there and back outside the timed part.
inline bd_device const* device() {
  using benchdock::detail::guard;
  static bd_device const table{
      sizeof(bd_device),
      BD_CUDA,
      [](void*, std::int32_t id, void** opened) {
        return guard([&] { *opened = detail::select_device(id); });
      },
      [](void*, std::size_t bytes, void** memory) {
        return guard([&] { check(cudaMalloc(memory, bytes)); });
      },
      [](void*, void* memory) { cudaFree(memory); },
      [](void*, void* to, void const* from, std::size_t bytes) {
        return guard([&] { detail::copy(to, from, bytes, cudaMemcpyHostToDevice); });
      },
      [](void*, void* to, void const* from, std::size_t bytes) {
        return guard([&] { detail::copy(to, from, bytes, cudaMemcpyDeviceToHost); });
      },
      [](void*, void* memory, std::int32_t byte, std::size_t bytes) {
        return guard([&] {
          check(cudaMemsetAsync(memory, byte, bytes, detail::current_stream()));
          detail::synchronize();
        });
      },
      [](void*) { return guard(detail::synchronize); },
      [](void*, bd_state* raw, bd_status (*launch)(void*), void* work) {
        State state(raw);
        return guard([&] {
          detail::time_launches(state, detail::cache_setting(state),
                                [=] { benchdock::detail::succeeded(launch(work)); });
        });
      },
      nullptr};
  return &table;
}

}  // namespace benchdock::cuda
#pragma GCC visibility pop
