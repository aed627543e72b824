// Marks a function that the CPU and CUDA kernels share.
#pragma once

#ifdef __CUDACC__
#define BENCHDOCK_HOST_DEVICE __host__ __device__
#else
#define BENCHDOCK_HOST_DEVICE
#endif

/// Marks a shared function that must be inlined, such as a step of an inner loop.
#define BENCHDOCK_INLINE BENCHDOCK_HOST_DEVICE inline __attribute__((always_inline))
