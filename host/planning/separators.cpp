// Finds the neighbours in a list that only a comma parts, and judges whether they are one number.
#include "planning/separators.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace benchdock::host {
namespace {

using Items = std::span<NodePtr const>;

std::string_view without_sign(std::string_view text) {
  return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

std::size_t leading_digits(std::string_view text) {
  return std::min(text.find_first_not_of("0123456789"), text.size());
}

bool is_digits(std::string_view text) {
  return !text.empty() && leading_digits(text) == text.size();
}

/// Returns whether the text could be what stands before a number's first thousands separator.
bool is_first_group(std::string_view text) {
  text = without_sign(text);
  return is_digits(text) && text.size() <= 3 && text[0] != '0';
}

bool is_later_group(NodePtr const& item) { return leading_digits(item->text) == 3; }

double number_of(NodePtr const& item) { return std::strtod(item->text.c_str(), nullptr); }

/// Returns how many characters lie between two unquoted scalars, or 0 for any other nodes.
std::uint32_t gap_between(Node const& left, Node const& right) {
  auto const is_bare = [](Node const& node) {
    return node.kind == Node::Kind::scalar && node.location.length == node.text.size();
  };
  if (!is_bare(left) || !is_bare(right)) return 0;
  return right.location.offset - left.location.offset - left.location.length;
}

/// Returns whether the numbers rise by small multiples of the first, as 64,128 and 100,200,300 do.
/// Such a list is far more likely than the one number with the same digits.
bool is_progression(Items items) {
  auto const first = number_of(items[0]);
  return std::ranges::is_sorted(items, {}, number_of) && number_of(items[1]) <= 16 * first &&
         std::ranges::all_of(
             items, [&](NodePtr const& item) { return std::fmod(number_of(item), first) == 0; });
}

/// Returns whether all the items form numbers with thousands separators, as 1,500,2,500 does.
bool could_be_thousands(Items items) {
  while (!items.empty()) {
    auto const end = std::find_if_not(items.begin() + 1, items.end(), is_later_group);
    Items const number(items.begin(), end);
    if (number.size() < 2 || !is_first_group(number[0]->text) || is_progression(number))
      return false;
    items = items.subspan(number.size());
  }
  return true;
}

/// Returns whether the items pair up as numbers with decimal commas, as 0,5 and 0,5,1,5 do.
bool could_be_decimals(Items items) {
  auto const is_whole = [](NodePtr const& item) { return is_digits(without_sign(item->text)); };
  if (items.size() == 2) return is_whole(items[0]) && is_digits(items[1]->text);
  return items.size() % 2 == 0 && std::ranges::all_of(items, is_whole) &&
         !std::ranges::is_sorted(items, {}, number_of) &&
         !std::ranges::is_sorted(items, std::greater(), number_of);
}

/// Warns about a run of items that have only commas between them.
void check_run(Items run, bool are_reals, Diagnostics& diagnostics) {
  bool const thousands = could_be_thousands(run);
  if (!thousands && !(are_reals && could_be_decimals(run))) return;
  std::vector<std::string> texts;
  for (auto const& item : run) texts.push_back(item->text);
  diagnostics.warn(
      run[0]->location,
      fmt::format("{} is read as the {} values {}; write {}, or a space after each comma of a list",
                  join(texts, ","), texts.size(), join(texts, " and "),
                  thousands ? "thousands as 1_000" : "a decimal with a point (0.5)"));
}

}  // namespace

void check_commas(Items items, bool are_reals, Diagnostics& diagnostics) {
  if (items.empty()) return;
  // A list such as 001,002 pads all its numbers with zeros.
  bool const is_padded = items[0]->text.starts_with('0') && leading_digits(items[0]->text) > 1;
  std::size_t run_start = 0;
  for (std::size_t i = 1; i < items.size(); ++i) {
    auto const& left = *items[i - 1];
    auto const& right = *items[i];
    auto const gap = gap_between(left, right);
    if (!is_padded && is_later_group(items[i]) && right.text[0] == '0') {
      auto const message = fmt::format(
          "a comma separates values, so {0},{1} is {0} and {2}; write thousands as 1_000{3}",
          left.text, right.text, number_of(items[i]),
          are_reals ? ", and a decimal with a point" : "");
      if (gap == 1 || (gap == 2 && right.text == "000"))
        return diagnostics.add(right.location, message);
      if (gap == 2) diagnostics.warn(right.location, message);
    }
    if (gap == 1) continue;
    check_run(items.subspan(run_start, i - run_start), are_reals, diagnostics);
    run_start = i;
  }
  check_run(items.subspan(run_start), are_reals, diagnostics);
}

void check_point(Node const& integer, Diagnostics& diagnostics) {
  if (!integer.text.ends_with(".000")) return;
  auto const whole = integer.text.substr(0, integer.text.size() - 4);
  if (!is_first_group(whole)) return;
  diagnostics.warn(integer.location, fmt::format("{} is read as {}; write thousands as {}_000",
                                                 integer.text, whole, whole));
}

}  // namespace benchdock::host
