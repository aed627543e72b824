// Only running a case shows which counters it has, so this comes after the run.
#include "engine/unknown_metrics.hpp"

#include "engine/errors.hpp"
#include "model/metric_table.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {

void require_known_metrics(std::span<Settings const* const> settings, RunRequest const& request,
                           Results const& results, Observer& observer) {
  std::set<std::string> declared;
  for (auto const* const one : settings) {
    for (auto const& [name, rule] : one->metrics) {
      if (!rule.is_off) declared.insert(name);
    }
  }
  if (declared.empty() || !results.complete) return;
  std::set<std::string> known;
  for (auto const& metric : builtin_metrics()) known.emplace(metric.name);
  for (auto const& result : results.results) {
    for (auto const& [name, value] : result.counters) known.insert(metric_of_counter(name));
  }
  std::vector<std::string> errors;
  for (auto const& name : declared) {
    if (!known.contains(name))
      errors.push_back("no instance has the metric " + in_quotes(name) +
                       suggest(name, {known.begin(), known.end()}));
  }
  bool const have_all_run = !request.selection.is_narrowed() && !results.shard &&
                            std::ranges::count(results.results, Status::ok, &Result::status) ==
                                std::ssize(results.results);
  if (!errors.empty() && have_all_run)
    throw RunError(std::move(errors), results, request.out.has_value());
  for (auto const& error : errors) observer.on_warning(error);
}

void require_known_metrics(Plan const& plan, RunRequest const& request, Results const& results,
                           Observer& observer) {
  std::vector<Settings const*> settings;
  settings.reserve(plan.groups.size());
  for (auto const& group : plan.groups) settings.push_back(group.settings.get());
  require_known_metrics(settings, request, results, observer);
}

}  // namespace benchdock::host
