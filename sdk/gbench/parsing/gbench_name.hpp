// Parses Google Benchmark's benchmark names, both for the bridge and for reading its JSON files.
#pragma once

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#pragma GCC visibility push(hidden)
namespace benchdock::detail {

/// Returns the length of the UTF-8 character at the start of `text`, or 0 unless it is well formed
/// and beyond Latin-1's control characters.
inline std::size_t wide_letter_length(std::string_view text) {
  auto const lead = static_cast<unsigned char>(text[0]);
  std::size_t const length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  std::uint32_t code = lead & (0x7FU >> length);
  for (unsigned char const next : text.substr(1, length - 1)) {
    if (next >> 6U != 2) return 0;
    code = code << 6U | (next & 0x3FU);
  }
  std::uint32_t const least = length == 4 ? 0x10000 : length == 3 ? 0x800 : 0xA1;
  // The gaps are the invisible marks and separators, and the surrogates.
  bool const is_letter = code >= least && code <= 0x10FFFF && (code < 0x2000 || code > 0x206F) &&
                         (code < 0xD800 || code > 0xDFFF) && code != 0xFEFF && code != 0xFFFE &&
                         code != 0xFFFF;
  return is_letter ? length : 0;
}

/// The parts of a name such as "BM_x/1024/rows:3/min_time:2.000/real_time/threads:8".
struct GbenchName {
  std::string function;                                         // BM_x
  std::vector<std::pair<std::string, std::int64_t>> arguments;  // "" and 1024, "rows" and 3
  bool has_time_limit = false;
  std::string clock;  // /real_time
  std::optional<std::int64_t> iterations;
  std::optional<std::int64_t> repeats;
  std::optional<std::int64_t> threads;

  bool is_manual() const { return clock.find("/manual_time") != std::string::npos; }

  /// Returns the start of the name: the function and the arguments, as they were spelled.
  std::string head() const {
    auto text = function;
    for (auto const& [name, value] : arguments) {
      text += "/" + name + (name.empty() ? "" : ":") + std::to_string(value);
    }
    return text;
  }

  /// Returns the function as a valid case name: spaces are removed, a slash becomes `.`, and any
  /// other character that a case name cannot hold becomes `_`.
  std::string case_name() const {
    std::string text;
    for (std::string_view rest = function; !rest.empty();) {
      char const c = rest[0];
      auto const length = c > ' ' && c < 127 && c != '@' && c != '*' ? 1 : wide_letter_length(rest);
      if (c != ' ') text += c == '/' ? "." : length > 0 ? rest.substr(0, length) : "_";
      rest.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text;
  }

  /// Returns the case's parameters: the arguments, then `threads`. An argument with no usable name
  /// is called `arg0`, `arg1` and so on.
  std::vector<std::pair<std::string, std::int64_t>> parameters() const {
    std::vector<std::pair<std::string, std::int64_t>> all;
    for (auto [name, value] : arguments) {
      auto const is_odd = [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; };
      std::replace_if(name.begin(), name.end(), is_odd, '_');
      auto const is_taken = [&all, &wanted = name] {
        return std::any_of(all.begin(), all.end(), [&](auto& of) { return of.first == wanted; });
      };
      if (name.empty() || std::isalpha(name[0]) == 0 || (name == "threads" && threads) ||
          is_taken()) {
        name = "arg" + std::to_string(all.size());
      }
      while (is_taken()) name += '_';
      all.emplace_back(name, value);
    }
    if (threads) all.emplace_back("threads", *threads);
    return all;
  }
};

inline std::optional<std::int64_t> whole_number(std::string_view text) {
  std::int64_t number = 0;
  auto const [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Parses a name from its end, because the function's name may itself have slashes, as a fixture's
/// does. An argument may be named like an option, as in "threads:4"; the first `head_size`
/// characters are known to hold no option.
inline GbenchName parse_gbench_name(std::string_view text, std::size_t head_size = 0) {
  constexpr auto none = std::string_view::npos;
  auto const last = [&] { return text.substr(std::min(text.rfind('/'), text.size())); };
  auto const take = [&](std::string_view start) {
    auto const part = last();
    bool const matches = text.size() - part.size() >= head_size &&
                         (start.back() == ':' ? part.rfind(start, 0) != none : part == start);
    if (matches) text.remove_suffix(part.size());
    return std::string(matches ? part : "");
  };
  auto const take_number = [&](std::string_view start) {
    auto const number = whole_number(last().substr(std::min(start.size(), last().size())));
    return number && !take(start).empty() ? number : std::nullopt;
  };

  GbenchName name;
  name.threads = take_number("/threads:");
  for (auto const* clock : {"/real_time", "/manual_time", "/process_time"}) {
    name.clock.insert(0, take(clock));
  }
  name.repeats = take_number("/repeats:");
  name.iterations = take_number("/iterations:");
  for (auto const* limit : {"/min_warmup_time:", "/min_time:"}) {
    // A limit always has decimals, and an argument never.
    if (last().find('.') != none && !take(limit).empty()) name.has_time_limit = true;
  }
  for (auto part = last(); !part.empty(); part = last()) {
    auto const colon = part.rfind(':');
    auto const value = whole_number(part.substr(colon == none ? 1 : colon + 1));
    // "007" is a user's word: the library writes a number in its shortest form.
    if (!value || std::to_string(*value) != part.substr(colon == none ? 1 : colon + 1)) break;
    name.arguments.emplace(name.arguments.begin(), colon == none ? "" : part.substr(1, colon - 1),
                           *value);
    text.remove_suffix(part.size());
  }
  name.function = text;
  return name;
}

/// Returns a pattern for --benchmark_filter that matches the text literally.
inline std::string gbench_pattern(std::string_view text) {
  std::string pattern;
  for (char const c : text) {
    if (std::string_view(".[\\()*+?{|^$").find(c) != std::string_view::npos) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

}  // namespace benchdock::detail
#pragma GCC visibility pop
