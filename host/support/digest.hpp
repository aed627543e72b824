// Computes a hash that is the same on every machine and in every release.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace benchdock::host {

/// A 64-bit FNV-1a hash. It detects accidental differences, but is no defence against forgery.
class Digest {
 public:
  /// Adds one part. Its length is hashed too, so "ab" then "c" differs from "a" then "bc".
  Digest& add(std::string_view part) {
    for (unsigned char const byte : part) mix(byte);
    mix(part.size());
    return *this;
  }

  Digest& add(std::uint64_t number) {
    for (unsigned shift = 0; shift < 64; shift += 8) mix((number >> shift) & 0xFFU);
    return *this;
  }

  std::uint64_t value() const { return state_; }
  std::string hex() const { return fmt::format("{:016x}", state_); }

 private:
  void mix(std::uint64_t word) { state_ = (state_ ^ word) * 0x100000001B3U; }

  std::uint64_t state_ = 0xCBF29CE484222325U;
};

}  // namespace benchdock::host
