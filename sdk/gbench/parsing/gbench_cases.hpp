// Groups Google Benchmark's benchmarks into cases, both for the bridge and for programs.
#pragma once

#include <map>
#include <set>

#include "gbench_name.hpp"

#pragma GCC visibility push(hidden)

namespace benchdock::detail {

/// One value for each parameter of a case.
using GbenchPoint = std::vector<std::int64_t>;

/// A case: the benchmarks of one function that have the same parameters. A `Listed` has the members
/// `name`, a GbenchName, and `family`, which is equal for benchmarks that were registered together.
template <class Listed>
struct GbenchCase {
  std::string name;
  std::vector<std::string> parameters;  // the arguments, then `threads` if a benchmark sets it
  std::vector<GbenchPoint> points;
  std::vector<Listed> benchmarks;  // benchmarks[i] runs points[i]

  bool has(GbenchPoint const& point) const {
    return std::find(points.begin(), points.end(), point) != points.end();
  }
  bool can_take(GbenchCase const& family) const {
    return family.parameters == parameters &&
           std::none_of(family.points.begin(), family.points.end(),
                        [&](GbenchPoint const& point) { return has(point); });
  }
};

/// Makes one case for each family. If any family of a function sets a thread count, the function's
/// other families get `threads` = 1, so that all of them have that parameter.
template <class Listed>
std::vector<GbenchCase<Listed>> cases_of_families(std::vector<Listed> const& listed) {
  std::set<std::string> threaded;
  for (auto const& benchmark : listed) {
    if (benchmark.name.threads) threaded.insert(benchmark.name.function);
  }
  std::vector<GbenchCase<Listed>> cases;
  for (auto const& benchmark : listed) {
    GbenchName name = benchmark.name;
    if (threaded.count(name.function) > 0) name.threads = name.threads.value_or(1);
    GbenchCase<Listed> alone{name.case_name(), {}, {}, {}};
    GbenchPoint point;
    for (auto const& [parameter, value] : name.parameters()) {
      alone.parameters.push_back(parameter);
      point.push_back(value);
    }
    if (cases.empty() || cases.back().benchmarks.back().family != benchmark.family) {
      cases.push_back(alone);
    }
    if (cases.back().has(point)) continue;
    cases.back().points.push_back(point);
    cases.back().benchmarks.push_back(benchmark);
  }
  return cases;
}

/// Merges the families of each function into one case. A family that has different parameters, or
/// that repeats a point, gets a case of its own whose name ends in _2, _3 and so on.
template <class Listed>
std::vector<GbenchCase<Listed>> gather_cases(std::vector<Listed> const& listed) {
  auto const of_families = cases_of_families(listed);
  std::set<std::string> functions;
  for (auto const& family : of_families) functions.insert(family.name);
  std::vector<GbenchCase<Listed>> cases;
  std::map<std::string, std::size_t> indices;
  for (auto const& family : of_families) {
    auto name = family.name;
    auto const is_unfit = [&] {
      return (name != family.name && functions.count(name) > 0) ||
             (indices.count(name) > 0 && !cases[indices[name]].can_take(family));
    };
    for (int copy = 2; is_unfit(); ++copy) name = family.name + "_" + std::to_string(copy);
    if (indices.emplace(name, cases.size()).second)
      cases.push_back({name, family.parameters, {}, {}});
    auto& gathered = cases[indices[name]];
    gathered.points.insert(gathered.points.end(), family.points.begin(), family.points.end());
    gathered.benchmarks.insert(gathered.benchmarks.end(), family.benchmarks.begin(),
                               family.benchmarks.end());
  }
  return cases;
}

}  // namespace benchdock::detail

#pragma GCC visibility pop
