// Turns what Google Benchmark writes into JSON that a strict parser takes, both for saved files and
// for programs.
#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <set>
#include <string>
#include <string_view>

#pragma GCC visibility push(hidden)
namespace benchdock::detail {

/// Is put before the key of a counter that is named like a field.
inline constexpr std::string_view gbench_counter_prefix = "counter.";

/// Returns whether it is a standard key of a row, whose value is a real number.
inline bool is_gbench_real_field(std::string_view key) {
  constexpr std::array fields{"real_time", "cpu_time", "items_per_second", "bytes_per_second"};
  return std::count(fields.begin(), fields.end(), key) > 0;
}

/// Returns whether it is a standard key of a row. Any other key is a counter.
inline bool is_gbench_field(std::string_view key) {
  // clang-format off
  constexpr std::array fields{
      "name", "run_name", "run_type", "family_index", "per_family_instance_index", "repetitions",
      "repetition_index", "threads", "iterations", "time_unit", "label", "aggregate_name",
      "aggregate_unit", "error_occurred", "error_message", "skipped", "skip_message", "big_o",
      "cpu_coefficient", "real_coefficient", "rms"};
  // clang-format on
  return is_gbench_real_field(key) || std::count(fields.begin(), fields.end(), key) > 0;
}

/// Returns the user's name for the counter with that key.
inline std::string gbench_counter_name(std::string_view key) {
  auto const rest = key.substr(std::min(gbench_counter_prefix.size(), key.size()));
  return std::string(key.rfind(gbench_counter_prefix, 0) == 0 && is_gbench_field(rest) ? rest
                                                                                       : key);
}

/// Removes the quoted text from the start of `rest`, and returns it with all that JSON needs
/// escaped. The library leaves most control characters as they are, and before 1.5 backslashes too.
inline std::string take_gbench_text(std::string_view& rest) {
  auto const is_hex = [](unsigned char c) { return std::isxdigit(c) != 0; };
  std::string text = "\"";
  std::size_t at = 1;
  for (; at < rest.size() && rest[at] != '"'; ++at) {
    auto const c = static_cast<unsigned char>(rest[at]);
    auto const next = rest.substr(at + 1, 5);
    if (c < ' ') {
      text += {'\\', 'u', '0', '0', "01"[c / 16], "0123456789abcdef"[c % 16]};
    } else if (c != '\\') {
      text += rest[at];
    } else if (next.find_first_of("\"\\/bfnrt") == 0 ||
               (next.size() == 5 && next[0] == 'u' &&
                std::all_of(next.begin() + 1, next.end(), is_hex))) {
      text += rest.substr(at++, 2);
    } else {
      text += "\\\\";
    }
  }
  text += rest.substr(at, 1);
  rest.remove_prefix(std::min(at + 1, rest.size()));
  return text;
}

/// Removes a member's unquoted value from the start of `rest`, and returns it as JSON. The library
/// writes numbers in the program's locale, and each C library has its own words for what is not
/// finite.
inline std::string take_gbench_word(std::string_view& rest) {
  auto const is_digit_at = [&](std::size_t at) {
    return at < rest.size() && std::isdigit(static_cast<unsigned char>(rest[at])) != 0;
  };
  std::size_t end = 0;
  do {
    end = std::min(rest.find_first_of(",}] \t\r\n", end + 1), rest.size());
  } while (is_digit_at(end + 1) && rest[end] == ',');
  std::string word(rest.substr(0, end));
  rest.remove_prefix(end);

  for (char const* const mark : {"NaN", "nan", "Inf", "inf", "#IN", "#QNAN", "%"}) {
    if (word.find(mark) != std::string::npos) return "null";
  }
  if (word.find('e') != std::string::npos) {
    std::replace(word.begin(), word.end(), ',', '.');
  } else if (word.find(',') != std::string::npos || word.find('.') != word.rfind('.')) {
    word.erase(
        std::remove_if(word.begin(), word.end(), [](char c) { return c == ',' || c == '.'; }),
        word.end());
  }
  return word;
}

/// Returns the text with strict strings and numbers, and with `gbench_counter_prefix` before each
/// key that is a user's own but looks like one of the library's. Lines keep their numbers.
inline std::string strict_gbench_json(std::string_view rest) {
  constexpr std::string_view space = " \t\r\n";
  std::string strict;
  auto const copy = [&](std::size_t size) {
    strict += rest.substr(0, size);
    rest.remove_prefix(std::min(size, rest.size()));
  };
  std::array<std::set<std::string>, 4> keys;  // of the objects that are open, by depth
  for (std::size_t depth = 0; !rest.empty();) {
    if (rest[0] != '"') {
      if (rest[0] == '{' && ++depth < keys.size()) keys[depth].clear();
      if (rest[0] == '}' && depth > 0) --depth;
      copy(1);
      continue;
    }
    auto const start = strict.size() + 1;
    auto const text = take_gbench_text(rest);
    strict += text;
    copy(rest.find_first_not_of(space));
    if (rest.substr(0, 1) != ":") continue;
    copy(rest.find_first_not_of(space, 1));
    auto const word =
        rest.substr(0, 1).find_first_not_of("\"{[") != 0 ? "" : take_gbench_word(rest);
    strict += word;

    // A counter is always a real number with an exponent, and follows the fields, except `label`.
    auto const key = text.substr(1, text.size() - 2);
    bool const has_exponent = word.find("e+") != word.npos || word.find("e-") != word.npos;
    bool const is_counter =
        has_exponent && is_gbench_field(key) && !is_gbench_real_field(key) && key != "iterations";
    if (depth < keys.size() && (is_counter || !keys[depth].insert(key).second))
      strict.insert(start, gbench_counter_prefix);
  }
  return strict;
}

}  // namespace benchdock::detail
#pragma GCC visibility pop
