// Names and values are users' text, so each becomes an identifier or a literal before it is
// written.
#include "report/winners_header.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// The words of C++, and those that the header itself uses.
constexpr std::string_view reserved_words =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class compl concept const consteval constexpr constinit const_cast continue co_await "
    "co_return co_yield decltype default delete do double dynamic_cast else enum explicit export "
    "extern false float for friend goto if inline int long mutable namespace new noexcept not "
    "not_eq "
    "nullptr operator or or_eq private protected public register reinterpret_cast requires return "
    "short signed sizeof static static_assert static_cast struct switch template this thread_local "
    "throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t "
    "while "
    "xor xor_eq errno linux unix main std variant choice Choice Shape ";

/// Returns an identifier that is not yet in `taken`.
std::string identifier(std::string text, std::set<std::string>& taken) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return std::isalnum(c) == 0 || c > 127; }, '_');
  if (text.empty() || std::isalpha(static_cast<unsigned char>(text[0])) == 0) text.insert(0, "x");
  while (reserved_words.find(" " + text + " ") != std::string_view::npos ||
         !taken.insert(text).second)
    text += '_';
  return text;
}

/// The result can stand in a string literal and in a comment.
std::string cpp_escaped(std::string_view text) {
  std::string escaped;
  for (unsigned char const c : text) {
    bool const is_plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    escaped += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  return escaped;
}

std::string real_literal(double value) {
  if (std::isfinite(value)) return fmt::format("{:#}", value);
  return fmt::format("{}std::numeric_limits<double>::{}()", value < 0 ? "-" : "",
                     std::isnan(value) ? "quiet_NaN" : "infinity");
}

/// Results hold a real that is not finite as text, which this turns back.
Scalar restored(Scalar const& value) {
  for (double const real : {HUGE_VAL, -HUGE_VAL, std::nan("")}) {
    if (value == Scalar(to_text(Scalar(real)))) return real;
  }
  return value;
}

/// One member of a struct, which has the narrowest type that holds all its values.
struct StructMember {
  std::string param;
  std::string name;
  Scalar blank;  // has that type

  char const* type() const {
    return std::array{"bool", "std::int64_t", "double", "std::string_view"}.at(blank.index());
  }

  std::string literal_in(Params const& params) const {
    auto const* const found = find_named(params, param);
    auto const value = found != nullptr ? restored(*found) : blank;
    if (std::holds_alternative<std::string>(blank)) return '"' + cpp_escaped(to_text(value)) + '"';
    if (auto const* const real = std::get_if<double>(&value)) return real_literal(*real);
    return value == Scalar(std::numeric_limits<std::int64_t>::min()) ? "INT64_MIN" : to_text(value);
  }
};

std::vector<StructMember> members_for(std::span<Winner const* const> winners,
                                      Params Winner::* part) {
  std::vector<StructMember> members;
  std::set<std::string> taken;
  std::array<Scalar, 4> const blanks{false, std::int64_t{0}, 0.0, std::string()};
  for (auto const* const winner : winners) {
    for (auto const& [param, value] : winner->*part) {
      auto member = std::ranges::find(members, param, &StructMember::param);
      if (member == members.end())
        member = members.insert(member, {param, identifier(param, taken)});
      member->blank = blanks.at(std::max(member->blank.index(), restored(value).index()));
    }
  }
  return members;
}

std::string each_member(std::vector<StructMember> const& members, auto const& text_of) {
  std::vector<std::string> texts(members.size());
  std::ranges::transform(members, texts.begin(), text_of);
  return join(texts, "");
}

constexpr std::string_view header_opening =
    R"(// The winners of `benchdock tune`. Tune again instead of editing this file.
{origin}#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>

namespace {name} {{
namespace detail {{

// Each returns 1 for equal values. Numbers are as far apart as their ratio.
constexpr double apart(double a, double b) {{
  return a == b ? 1 : a > 0 && b > 0 ? (a > b ? a / b : b / a) : 1e6;
}}
constexpr double apart(std::string_view a, std::string_view b) {{ return a == b ? 1 : 1e30; }}

template <std::size_t Count, std::size_t Index = 0, class Function>
constexpr decltype(auto) with_constant([[maybe_unused]] std::size_t index, Function& function) {{
  if constexpr (Index + 1 < Count) {{
    if (index != Index) return with_constant<Count, Index + 1>(index, function);
  }}
  return function(std::integral_constant<std::size_t, Index>());
}}

}}  // namespace detail
)";

constexpr std::string_view header_case = R"(
// {case}
namespace {name} {{

struct Choice {{
  std::string_view variant;
{choice_members}}};

struct Shape {{
{shape_members}  std::size_t choice = 0;  // an index into `choices`
}};

inline constexpr Choice choices[] = {{
{choices}}};

inline constexpr Shape shapes[] = {{
{shapes}}};

// Returns the index of the choice for the tuned shape that is nearest to this one.
constexpr std::size_t index_for([[maybe_unused]] Shape const& shape) {{
  std::size_t index = 0;
  double least = 0;
  for (Shape const& tuned : shapes) {{
    double const distance = 1.0{distance};
    if (least > 0 && distance >= least) continue;
    least = distance;
    index = tuned.choice;
  }}
  return index;
}}

constexpr Choice const& choose(Shape const& shape) {{ return choices[index_for(shape)]; }}

// Calls `function` with that index as a constant, so that `choices[index]` can fill in a template.
template <class Function>
constexpr decltype(auto) dispatch(Shape const& shape, Function&& function) {{
  return detail::with_constant<{count}>(index_for(shape), function);
}}

}}  // namespace {name}
)";

std::string case_text(std::span<Winner const* const> winners, std::string const& name) {
  auto const choice = members_for(winners, &Winner::params);
  auto const shape = members_for(winners, &Winner::shape);
  std::vector<std::string> choices;
  std::string shapes;
  for (auto const* const winner : winners) {
    auto const line = fmt::format("    {{\"{}\"{}}},\n", cpp_escaped(winner->variant),
                                  each_member(choice, [&](auto const& one) {
                                    return ", " + one.literal_in(winner->params);
                                  }));
    if (std::ranges::count(choices, line) == 0) choices.push_back(line);
    shapes += fmt::format(
        "    {{{}{}}},\n",
        each_member(shape, [&](auto const& one) { return one.literal_in(winner->shape) + ", "; }),
        std::ranges::find(choices, line) - choices.begin());
  }
  auto const declaration = [](StructMember const& one) {
    return fmt::format("  {} {};\n", one.type(), one.name);
  };
  auto const factor = [](StructMember const& one) {
    bool const is_text = std::holds_alternative<std::string>(one.blank);
    return fmt::format(" *\n        detail::apart({1}(shape.{0}), {1}(tuned.{0}))", one.name,
                       is_text ? "" : "static_cast<double>");
  };
  return fmt::format(header_case, fmt::arg("case", cpp_escaped(winners[0]->case_name)),
                     fmt::arg("name", name), fmt::arg("count", choices.size()),
                     fmt::arg("choice_members", each_member(choice, declaration)),
                     fmt::arg("shape_members", each_member(shape, declaration)),
                     fmt::arg("choices", join(choices, "")), fmt::arg("shapes", shapes),
                     fmt::arg("distance", each_member(shape, factor)));
}

}  // namespace

std::string winners_header(Results const& run, std::string const& name,
                           Named<std::string> const& origin) {
  std::string comment;
  for (auto const& [key, value] : origin) {
    if (!value.empty()) comment += fmt::format("// {}: {}\n", key, cpp_escaped(value));
  }
  Named<std::vector<Winner const*>> cases;
  for (auto const& winner : run.winners) find_or_add(cases, winner.case_name).push_back(&winner);
  std::set<std::string> taken;
  auto const outer = identifier(name, taken);
  taken = {"detail"};
  auto text = fmt::format(header_opening, fmt::arg("origin", comment), fmt::arg("name", outer));
  for (auto const& [case_name, winners] : cases)
    text += case_text(winners, identifier(case_name.substr(case_name.find('/') + 1), taken));
  return text + "\n}  // namespace " + outer + "\n";
}

}  // namespace benchdock::host
