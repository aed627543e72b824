// Parses a shard from text such as "1/4".
#include "model/shard.hpp"

#include <fmt/format.h>

#include <charconv>

#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns 0 if the text is not a whole number.
std::int64_t number_or_zero(std::string_view text) {
  std::int64_t number = 0;
  return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

}  // namespace

Shard parse_shard(std::string const& text) {
  if (auto const parts = split(text, '/'); parts.size() == 2) {
    Shard const shard{number_or_zero(parts[0]), number_or_zero(parts[1])};
    if (is_valid(shard)) return shard;
  }
  throw InputError(fmt::format(
      "--shard: expected I/N, such as 1/4, with I from 1 to N and N at most {}; found {}",
      max_shards, in_quotes(text)));
}

}  // namespace benchdock::host
