// In doubt a parameter is no size, since a growth law along it would mean nothing.
#include "analysis/sizes.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/id.hpp"
#include "model/variants.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr std::string_view size_words =
    "n m k size sizes count length len bytes items elements keys entries records rows columns cols "
    "width height depth dim samples inputs outputs nodes vertices edges points iterations batch";

bool is_named_like_size(std::string const& param) {
  auto words = lower(param);
  std::ranges::replace(words, '-', '_');
  auto const parts = split(words, '_');
  // More threads are no larger problem, and nor is a larger tile.
  for (auto const* const word : {"threads", "thread", "workers", "tile", "block", "chunk"}) {
    if (std::ranges::count(parts, word) > 0) return false;
  }
  static auto const known = split(size_words, ' ');
  return std::ranges::count(known, parts.back()) > 0 || parts.front() == "n" ||
         parts.front() == "num";
}

/// Google Benchmark's arguments often have no name, and then only their values can tell.
bool is_unnamed(std::string const& param) {
  return param.starts_with("arg") && param.find_first_not_of("0123456789", 3) == std::string::npos;
}

/// Returns the items or the bytes of one iteration, or else 0.
double work_of(Result const& result) { return result.items.value_or(result.bytes.value_or(0)); }

/// The values of one parameter, and the work at each, for each combination of the other parameters.
struct ParamValues {
  double largest = 0;
  std::map<std::string, std::map<double, double>> works;

  bool has_rising_work() const {
    constexpr double min_rise = 1.5;
    return std::ranges::any_of(works, [](auto const& line) {
      auto const first = line.second.begin()->second;
      return first > 0 && line.second.rbegin()->second > min_rise * first;
    });
  }
};

}  // namespace

std::optional<double> as_size(Scalar const& value) {
  if (auto const* const integer = std::get_if<std::int64_t>(&value))
    return static_cast<double>(*integer);
  return std::holds_alternative<double>(value) ? std::optional(std::get<double>(value))
                                               : std::nullopt;
}

std::set<std::pair<std::string, std::string>> size_params(Results const& run) {
  std::map<std::pair<std::string, std::string>, ParamValues> all;
  for (auto const& result : run.results) {
    for (auto const& [param, value] : result.params) {
      auto const size = as_size(value);
      if (!size || param == "threads") continue;
      auto& values = all[{shown_case(result), param}];
      values.largest = std::max(values.largest, *size);
      if (auto const work = work_of(result); work > 0)
        values.works[make_id(result.side, result.params, param)][*size] = work;
    }
  }
  constexpr double min_unnamed_size = 64;
  std::set<std::pair<std::string, std::string>> sizes;
  for (auto const& [names, values] : all) {
    if (is_named_like_size(names.second) || values.has_rising_work() ||
        (is_unnamed(names.second) && values.largest >= min_unnamed_size))
      sizes.insert(names);
  }
  return sizes;
}

}  // namespace benchdock::host
