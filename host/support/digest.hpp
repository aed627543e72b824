// A fingerprint that is the same on every machine and in every release.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace benchdock::host {

/// 64-bit FNV-1a. It tells accidents apart, and is no defence against forgery.
class Digest {
 public:
  /// Adds one part. Where the parts are cut matters.
  Digest& add(std::string_view part) {
    for (unsigned char const byte : part) mix(byte);
    mix(part.size());
    return *this;
  }

  std::string hex() const { return fmt::format("{:016x}", state_); }

 private:
  void mix(std::uint64_t word) { state_ = (state_ ^ word) * 0x100000001B3U; }

  std::uint64_t state_ = 0xCBF29CE484222325U;
};

}  // namespace benchdock::host
