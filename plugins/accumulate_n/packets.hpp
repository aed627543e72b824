// The work of one CUDA thread of add_n. It is plain C++, so that tests can run it on the CPU.
#pragma once

#include "accumulate_n/terms.hpp"
#include "common/host_device.hpp"

namespace accumulate_n {

/// A group of adjacent elements that one instruction loads.
template <class T, int Length>
struct alignas(Length * sizeof(T)) Packet {
  T elements[Length];
};

/// Adds the packet that starts at element `first` of every array.
template <class T, class Partial, int Length>
BENCHDOCK_INLINE void add_packet(Terms const& terms, std::size_t first, T* sum) {
  using Loaded = Packet<T, Length>;
  auto const load = [&](std::size_t k) {
    return *reinterpret_cast<Loaded const*>(static_cast<T const*>(terms.arrays[k]) + first);
  };
  Partial totals[Length];
  auto const add = [&](Loaded const& packet) {
    for (int i = 0; i < Length; ++i) totals[i] += static_cast<Partial>(packet.elements[i]);
  };

  Loaded packet = load(0);
  for (int i = 0; i < Length; ++i) totals[i] = static_cast<Partial>(packet.elements[i]);
  constexpr int in_flight = 4;  // More loads hide more latency, and take more registers.
  std::size_t k = 1;
  for (; k + in_flight <= terms.count; k += in_flight) {
    Loaded packets[in_flight];
    for (int j = 0; j < in_flight; ++j) packets[j] = load(k + j);
    for (auto const& loaded : packets) add(loaded);
  }
  for (; k < terms.count; ++k) add(load(k));
  for (int i = 0; i < Length; ++i) packet.elements[i] = static_cast<T>(totals[i]);
  *reinterpret_cast<Loaded*>(sum + first) = packet;
}

/// Divides the elements among threads. The first `packets` threads each add one 16-byte packet, and
/// the other threads each add one of the remaining elements.
struct Split {
  std::size_t packets;
  std::size_t threads;

  template <class T>
  static Split of(std::size_t size, bool aligned) {
    constexpr std::size_t length = 16 / sizeof(T);
    std::size_t const packets = aligned ? size / length : 0;
    return {packets, packets + (size - packets * length)};
  }
};

template <class T, class Partial>
BENCHDOCK_INLINE void add_share(Terms const& terms, Split split, std::size_t thread, T* sum) {
  constexpr int length = 16 / sizeof(T);
  if (thread < split.packets) {
    add_packet<T, Partial, length>(terms, thread * length, sum);
  } else if (thread < split.threads) {
    add_packet<T, Partial, 1>(terms, split.packets * length + (thread - split.packets), sum);
  }
}

/// Whether every array starts on a multiple of 16 bytes.
inline bool is_aligned(Terms const& terms) {
  std::uintptr_t bits = 0;
  for (std::size_t k = 0; k < terms.count; ++k) {
    bits |= reinterpret_cast<std::uintptr_t>(terms.arrays[k]);
  }
  return bits % 16 == 0;
}

}  // namespace accumulate_n
