// A unit is a time, or else a prefix and a noun, perhaps for each second.
#include "units.hpp"

#include <re2/re2.h>

#include <array>
#include <cctype>
#include <cmath>
#include <optional>
#include <stdexcept>

namespace figures {
namespace {

struct TimeUnit {
  RE2 names;
  double nanoseconds;
};

std::optional<Unit> time_unit(std::string const& text) {
  auto const named = [](std::string const& names) {
    return "(?i)(?:" + names + ")(?: ?/.*| per .*)?";
  };
  // U+FFFD is what has become of a micro sign that was not in UTF-8.
  static std::array<TimeUnit, 6> const units{
      {{named("ps|pico(?:s|secs?|seconds?)"), 1e-3},
       {named("ns(?:ecs?)?|nano(?:s|secs?|seconds?)"), 1},
       {named(R"([uµμ\x{FFFD}]s(?:ecs?)?|micro(?:s|secs?|seconds?))"), 1e3},
       {named("ms(?:ecs?)?|milli(?:s|secs?|seconds?)"), 1e6},
       {named("s|secs?|seconds?"), 1e9},
       {named("mins?|minutes?"), 6e10}}};
  for (auto const& unit : units) {
    if (RE2::FullMatch(text, unit.names)) return Unit{"ns", unit.nanoseconds};
  }
  return std::nullopt;
}

double factor_of(std::string const& prefix) {
  if (prefix.empty()) return 1;
  auto const letter = std::tolower(static_cast<unsigned char>(prefix[0]));
  auto const power = std::string_view("kmgt").find(static_cast<char>(letter)) + 1;
  return std::pow(prefix.size() > 1 ? 1024.0 : 1000.0, static_cast<double>(power));
}

/// Reads what is counted, such as MiB, kops or "M rows". Its base is B, or else nothing.
std::optional<Unit> amount_unit(std::string const& text) {
  static RE2 const bits("((?i:[kmgt]i?))? ?(?:b|(?i:bits?))");
  static RE2 const bytes("((?i:[kmgt]i?))? ?(?:B|(?i:bytes?))");
  static RE2 const things(
      "([kKMGT]i?)? ?(?i:(?:op|flop|it|iter|item|elem|element|key|get|task|token|row|req|request|"
      "msg|message|transaction|event|pixel|sample)s?)?|([kKMGT]i?) +\\pL+");
  // The letter at the start of any other word may be a prefix, or may be its own.
  static RE2 const plain_word("(?i)[^kmgt\\PL]\\pL*");
  std::string prefix;
  std::string other;
  if (RE2::FullMatch(text, bits, &prefix)) return Unit{"B", factor_of(prefix) / 8};
  if (RE2::FullMatch(text, bytes, &prefix)) return Unit{"B", factor_of(prefix)};
  if (RE2::FullMatch(text, things, &prefix, &other)) return Unit{"", factor_of(prefix + other)};
  return RE2::FullMatch(text, plain_word) ? std::optional(Unit{}) : std::nullopt;
}

/// Returns the part of a rate before the /s, or nothing if it is no rate.
std::optional<std::string> numerator_of(std::string const& text) {
  static RE2 const rate("(.*?) ?(?:/ ?|per )(?i:s|sec|second)");
  std::string numerator;
  return RE2::FullMatch(text, rate, &numerator) ? std::optional(numerator) : std::nullopt;
}

std::optional<Unit> known_unit(std::string const& text) {
  if (auto const numerator = numerator_of(text)) {
    auto unit = amount_unit(*numerator);
    if (unit) unit->base = unit->base.empty() ? "items/s" : "B/s";
    return unit;
  }
  if (text == "%" || text == "x") return Unit{text};
  auto const time = time_unit(text);
  return time ? time : amount_unit(text);
}

}  // namespace

Unit declared_unit(std::string const& text) {
  auto const known = known_unit(text);
  if (known && !known->base.empty()) return *known;
  auto const numerator = numerator_of(text);
  return {numerator ? *numerator + "/s" : text};
}

Unit printed_unit(std::string const& text, std::string const& declared) {
  if (RE2::FullMatch(text, "[kKMGT]i?")) {
    auto const unit = declared_unit(declared);
    return {unit.base, unit.factor * factor_of(text)};
  }
  if (auto const known = known_unit(text)) return *known;
  throw std::runtime_error("the unit \"" + text +
                           "\" is not known, and may have a prefix; spell it out in the pattern, "
                           "and give it as `unit`");
}

Number as_time(Number number, Unit const& unit) {
  if (unit.base == "ns") return {number.value * unit.factor, number.step * unit.factor};
  if (!unit.is_rate()) {
    throw std::runtime_error(
        "the unit is neither a time, such as ms, nor a rate, such as MB/s; for any other figure, "
        "name its `metric`");
  }
  auto const time = 1e9 / (number.value * unit.factor);
  return {time, time * number.step / number.value};
}

}  // namespace figures
