// Every relation is proposed for the sizes when they are first seen, and dropped once an input
// breaks it.
#include "worker/judge/size_rules.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "worker/judge/elements.hpp"

namespace benchdock::host {

/// Holds between two or three sizes. They are doubles here, so that no sum or product overflows.
struct SizeRules::Relation {
  using Kinds = std::set<Size::Kind>;

  std::vector<Kinds> kinds;  // those that each of the sizes may have
  bool (*holds)(double a, double b, double c);

  static bool are_equal(double a, double b, double /*c*/) { return a == b; }

  static std::vector<Relation> const& all() {
    static auto const list = [] {
      using enum Size::Kind;
      Kinds const any{integer, length, greatest};
      Kinds const count{integer, length};
      Kinds const number{integer};
      std::vector<Relation> relations{
          {{{integer, length, greatest, sum}, count}, are_equal},
          {{any, count}, [](auto a, auto b, auto) { return a < b; }},
          {{any, count}, [](auto a, auto b, auto) { return a <= b; }},
          {{any, number}, [](auto a, auto b, auto) { return a < std::exp2(b); }},
          {{count, count}, [](auto a, auto b, auto) { return a + 1 == b; }},
          {{count, count}, [](auto a, auto b, auto) { return std::exp2(a) == b; }},
          {{count, count}, [](auto a, auto b, auto) { return divides(a, b); }},
          {{number, number, count}, [](auto a, auto b, auto c) { return a + b <= c; }},
          {{number, number, count}, [](auto a, auto b, auto c) { return a * b <= c; }},
          {{number, number, count}, [](auto a, auto b, auto c) { return divides(a * b, c); }},
          {{count, count, count}, [](auto a, auto b, auto c) { return a * b == c; }}};
      add_blocks<2>(relations, count, number);
      return relations;
    }();
    return list;
  }

  static bool divides(double a, double b) { return a == 0 || std::fmod(b, a) == 0; }

  /// `b` counts `a` in blocks, as the words of a bit mask or the scales of a vector do.
  template <int Block>
  static void add_blocks(std::vector<Relation>& list, Kinds const& count, Kinds const& number) {
    list.push_back(
        {{count, count}, [](auto a, auto b, auto) { return b == std::ceil(a / Block); }});
    list.push_back(
        {{count, count}, [](auto a, auto b, auto) { return b == std::floor(a / Block); }});
    if constexpr (Block >= 8 && Block <= 64)
      list.push_back({{number, count}, [](auto a, auto b, auto) { return a <= b * Block; }});
    if constexpr (Block < 256) add_blocks<2 * Block>(list, count, number);
  }
};

namespace {

std::int64_t as_size(double number) {
  return static_cast<std::int64_t>(std::clamp(number, -0x1p62, 0x1p62));
}

bool is_square(std::uint64_t number) {
  auto const root = static_cast<std::uint64_t>(std::sqrt(number));
  return root * root == number;
}

/// These are the lengths of a flat square, a packed triangle, a transform and a full binary tree.
constexpr std::array<bool (*)(std::uint64_t), 4> special_sizes{
    is_square, [](std::uint64_t size) { return is_square(8 * size + 1); },
    [](std::uint64_t size) { return std::popcount(size) <= 1; },
    [](std::uint64_t size) { return std::has_single_bit(size + 1); }};

}  // namespace

Sizes sizes_of(HeldValue const& arguments) {
  using enum Size::Kind;
  constexpr std::size_t max_tensors = 4;
  Sizes sizes;
  auto const items = list_items(arguments.raw());
  for (std::size_t argument = 0; argument < items.size(); ++argument) {
    if (items[argument].kind == BD_INTEGER) sizes[{integer, argument}] = items[argument].as.integer;
    std::size_t count = 0;
    for_each_tensor(items[argument], [&](AnyTensor const& tensor) {
      auto const index = count++;
      if (index >= max_tensors) return;
      for (std::size_t axis = 0; axis < tensor.shape().size(); ++axis)
        sizes[{length, argument, index, axis}] = tensor.shape()[axis];
      if (tensor.size() == 0 || is_real(tensor.dtype())) return;
      sizes[{greatest, argument, index}] = as_size(host::range_of(tensor).second);
      sizes[{sum, argument, index}] = as_size(sum_of(tensor));
    });
  }
  return sizes;
}

bool SizeRules::is_broken(Rule const& rule, Sizes const& sizes) {
  std::array<double, 3> values{};
  for (std::size_t i = 0; i < rule.sizes.size(); ++i) {
    auto const found = sizes.find(rule.sizes[i]);
    if (found == sizes.end()) return false;
    values[i] = static_cast<double>(found->second);
  }
  return !std::apply(rule.relation->holds, values);
}

/// Completes the rule in every way that holds, and that has a size which is seen for the first
/// time.
void SizeRules::propose(Rule& rule, Sizes const& sizes) {
  auto const& kinds = rule.relation->kinds;
  if (rule.sizes.size() == kinds.size()) {
    auto const is_new = [&](Size const& size) { return !values_.contains(size); };
    if (std::ranges::any_of(rule.sizes, is_new) && !is_broken(rule, sizes)) rules_.push_back(rule);
    return;
  }
  for (auto const& [size, value] : sizes) {
    if (!kinds[rule.sizes.size()].contains(size.kind) || std::ranges::count(rule.sizes, size) > 0)
      continue;
    rule.sizes.push_back(size);
    propose(rule, sizes);
    rule.sizes.pop_back();
  }
}

void SizeRules::learn_from(Sizes const& sizes) {
  std::erase_if(rules_, [&](Rule const& rule) { return is_broken(rule, sizes); });
  if (!std::ranges::all_of(sizes, [&](auto const& item) { return values_.contains(item.first); })) {
    for (auto const& relation : Relation::all()) {
      Rule rule{&relation};
      propose(rule, sizes);
    }
  }
  for (auto const& [size, value] : sizes) values_[size].insert(value);
}

bool SizeRules::keeps_relations(Sizes const& sizes) const {
  return std::ranges::none_of(rules_, [&](Rule const& rule) { return is_broken(rule, sizes); });
}

bool SizeRules::keeps_pattern(Size const& size, std::int64_t value) const {
  auto const& seen = values_.at(size);
  if (seen.contains(value)) return true;
  auto const above_least = [&](std::int64_t other) {
    auto const [low, high] = std::minmax(other, *seen.begin());
    return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  };
  std::uint64_t step = 0;
  for (auto const other : seen) step = std::gcd(step, above_least(other));
  return step > 0 && above_least(value) % step == 0 &&
         std::ranges::all_of(special_sizes, [&](auto is_special) {
           return is_special(value) || !std::ranges::all_of(seen, is_special);
         });
}

std::pair<std::int64_t, std::int64_t> SizeRules::range_of(Size const& size) const {
  auto const& seen = values_.at(size);
  return {*seen.begin(), *seen.rbegin()};
}

bool SizeRules::holds_offsets(std::size_t argument) const {
  return std::ranges::any_of(rules_, [&](Rule const& rule) {
    return rule.relation->holds == Relation::are_equal &&
           rule.sizes[0].kind == Size::Kind::greatest && rule.sizes[0].argument == argument;
  });
}

}  // namespace benchdock::host
