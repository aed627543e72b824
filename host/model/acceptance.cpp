// A trailer's key is read leniently, as a slip in it would otherwise go unnoticed.
#include "model/acceptance.hpp"

#include <algorithm>

#include "model/metric_rules.hpp"
#include "model/status.hpp"
#include "support/escape.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Removes the first word from the text, and returns it.
std::string take_word(std::string_view& text) {
  text = trim(text);
  auto const word = text.substr(0, text.find_first_of(" \t\n"));
  text = trim(text.substr(word.size()));
  return std::string(word);
}

/// No word stands for `slower` or `worse`, as those must have a bound.
std::optional<AcceptedLimit> read_limit(std::string const& text, bool is_time) {
  using enum Verdict;
  auto const word = lower(text);
  for (auto const verdict : {removed, added, unsure, faster, better}) {
    if (word == name_of(verdict)) return verdict;
  }
  try {
    if (word.ends_with('%')) return FactorLimit{1 + read_percent(*flag_value("", text))};
    auto const [number, unit] = read_amount(*flag_value("", text));
    bool const is_factor = lower(unit) == "x" || unit == "×";
    if (is_factor && number >= 1 && std::isfinite(number)) return FactorLimit{number};
    if (!is_factor && !is_time && std::isfinite(number)) return ValueLimit{number, unit};
    return std::nullopt;
  } catch (Diagnostic const&) {
    return std::nullopt;
  }
}

std::optional<std::string_view> text_after_key(std::string_view line) {
  line = trim(line);
  auto key = lower(line.substr(0, trailer_key.size()));
  std::ranges::replace(key, '_', '-');
  if (key != lower(trailer_key) && !lower(line).starts_with("benchdock accept:"))
    return std::nullopt;
  line = trim(line.substr(std::min(line.find_first_of(": \t", key.size()), line.size())));
  return trim(line.substr(line.starts_with(':') ? 1 : 0));
}

}  // namespace

Acceptance read_acceptance(std::string_view text) {
  Acceptance acceptance{.glob = take_word(text)};
  auto limit = take_word(text);
  if (limit.empty()) throw InputError("expected a glob, a limit such as 1.6x, and a reason");
  if (auto const equals = limit.find('='); equals != std::string::npos) {
    try {
      acceptance.metric = read_metric_name(*flag_value("", limit.substr(0, equals)));
    } catch (Diagnostic const& mistake) {
      throw InputError(mistake.message);
    }
    limit.erase(0, equals + 1);
  }
  auto const read = read_limit(limit, acceptance.metric == time_name);
  if (!read)
    throw InputError("expected a limit such as 1.6x, 60% or removed, found " + in_quotes(limit));
  acceptance.limit = *read;
  if (text.empty()) throw InputError("expected a reason after the limit");
  acceptance.reason = text;
  return acceptance;
}

std::vector<std::string> trailers_in(std::string_view message) {
  constexpr auto closed = std::string::npos;
  std::vector<std::string> trailers;
  auto open_indent = closed;  // that of the trailer which may go on
  for (auto const& line : split(message, '\n')) {
    auto const indent = line.find_first_not_of(" \t");
    if (auto const text = text_after_key(line)) {
      trailers.emplace_back(*text);
      open_indent = indent;
    } else if (!trim(line).empty() && indent > open_indent) {
      trailers.back().append(" ").append(trim(line));
    } else {
      open_indent = closed;
    }
  }
  return trailers;
}

}  // namespace benchdock::host
