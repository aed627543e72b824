// Turns Google Benchmark's families and their instances into benchdock cases and parameter points.
#include "cases.hpp"

#include <set>

namespace benchdock::gbench {
namespace {

bool has_point(GatheredCase const& gathered, Point const& point) {
  return std::find(gathered.points.begin(), gathered.points.end(), point) != gathered.points.end();
}

/// Makes one case for each family. If any family of a function sets a thread count, the function's
/// other families get `threads` = 1, so that all of them have that parameter.
std::vector<GatheredCase> cases_of_families(std::vector<Listed> const& listed) {
  std::set<std::string> threaded;
  for (auto const& benchmark : listed) {
    if (benchmark.name.threads) threaded.insert(benchmark.name.function);
  }
  std::vector<GatheredCase> cases;
  for (auto const& benchmark : listed) {
    auto name = benchmark.name;
    if (threaded.count(name.function) > 0) name.threads = name.threads.value_or(1);
    GatheredCase alone{name.case_name(), {}, {}, {}};
    Point point;
    for (auto const& [parameter, value] : name.parameters()) {
      alone.parameters.push_back(parameter);
      point.push_back(value);
    }
    if (cases.empty() || cases.back().benchmarks.back().family != benchmark.family) {
      cases.push_back(alone);
    }
    if (has_point(cases.back(), point)) continue;
    cases.back().points.push_back(point);
    cases.back().benchmarks.push_back(benchmark);
  }
  return cases;
}

bool can_join(GatheredCase const& family, GatheredCase const& gathered) {
  return family.parameters == gathered.parameters &&
         std::none_of(family.points.begin(), family.points.end(),
                      [&](Point const& point) { return has_point(gathered, point); });
}

}  // namespace

std::vector<GatheredCase> gather_cases(std::vector<Listed> const& listed) {
  auto const of_families = cases_of_families(listed);
  std::set<std::string> functions;
  for (auto const& family : of_families) functions.insert(family.name);

  std::vector<GatheredCase> cases;
  std::map<std::string, std::size_t> indices;
  for (auto const& family : of_families) {
    auto name = family.name;
    auto const is_unfit = [&] {
      return (name != family.name && functions.count(name) > 0) ||
             (indices.count(name) > 0 && !can_join(family, cases[indices[name]]));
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

Listed benchmark_at(GatheredCase const& gathered, Point const& point) {
  auto const found = std::find(gathered.points.begin(), gathered.points.end(), point);
  if (found != gathered.points.end()) return gathered.benchmarks[found - gathered.points.begin()];

  auto added = gathered.benchmarks.front();
  auto& name = added.name;

  auto const suffix = added.original_name.substr(name.head().size());
  Point const arguments(point.begin(), point.begin() + name.arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) name.arguments[i].second = arguments[i];
  added.original_name = name.head() + suffix.substr(0, suffix.rfind("/threads:"));

  // A family runs each of its argument lists with each of its thread counts, so the arguments and
  // the thread count are each added only if the family lacks them.
  auto const family_has = [&](auto const& is_it) {
    return std::any_of(
        gathered.benchmarks.begin(), gathered.benchmarks.end(),
        [&](Listed const& of) { return of.family == added.family && is_it(of.name); });
  };
  if (!family_has([&](auto const& of) { return of.arguments == name.arguments; })) {
    added.family->Args(arguments);
  }
  if (point.size() == arguments.size()) return added;
  if (!family_has([&](auto const& of) { return of.threads.value_or(1) == point.back(); })) {
    if (!name.threads) added.family->Threads(1);
    added.family->Threads(static_cast<int>(point.back()));
  }
  name.threads = point.back();
  added.original_name += "/threads:" + std::to_string(point.back());
  return added;
}

}  // namespace benchdock::gbench
