// A shard says which part of a plan a run covers.
#pragma once

#include <cstdint>
#include <string>

namespace benchdock::host {

struct Shard {
  std::int64_t index = 1;  // counts from 1
  std::int64_t count = 1;
};

inline constexpr std::int64_t max_shards = 100'000;

constexpr bool is_valid(Shard shard) {
  return shard.index >= 1 && shard.index <= shard.count && shard.count <= max_shards;
}

/// Parses "I/N", which means shard I of N. Throws InputError.
Shard parse_shard(std::string const& text);

}  // namespace benchdock::host
