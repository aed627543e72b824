// Lists the standard keys of a row in Google Benchmark's JSON. Any other key in a row is a counter.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace benchdock::host {

inline bool is_gbench_field(std::string_view key) {
  // clang-format off
  constexpr std::array fields{
      "name", "run_name", "run_type", "family_index", "per_family_instance_index", "repetitions",
      "repetition_index", "threads", "iterations", "real_time", "cpu_time", "time_unit", "label",
      "items_per_second", "bytes_per_second", "aggregate_name", "aggregate_unit", "error_occurred",
      "error_message", "skipped", "skip_message", "big_o", "cpu_coefficient", "real_coefficient",
      "rms"};
  // clang-format on
  return std::ranges::count(fields, key) > 0;
}

}  // namespace benchdock::host
