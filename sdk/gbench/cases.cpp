// Looks a point up in a case, and registers it with libbenchmark if it is new.
#include "cases.hpp"

namespace benchdock::gbench {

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
