// A benchmark's `note` is the key under which every run has its figures.
#include "model/printout.hpp"

#include <fmt/format.h>

#include <set>

#include "model/id.hpp"
#include "model/metric_table.hpp"

namespace benchdock::host {
namespace {

/// A time whose last digit is worth more than this share of it gets a warning.
constexpr double coarse_step = 0.02;

std::string key_of(Figure const& figure) {
  return figure.name.empty() ? "" : fmt::format("{} {}", figure.namesakes, figure.name);
}

}  // namespace

PrintingRun::PrintingRun(WorkerResult result, Printout printout)
    : result_(std::move(result)), printout_(std::move(printout)) {
  for (std::size_t i = 0; i < printout_.figures.size(); ++i)
    by_case_.emplace(key_of(printout_.figures[i]), i);
}

Named<Figure const*> PrintingRun::figures_of(std::string const& key) const {
  Named<Figure const*> figures;
  for (auto const& each : {std::string(), key}) {
    for (auto [next, end] = by_case_.equal_range(each); next != end; ++next) {
      auto const& figure = printout_.figures[next->second];
      set_named(figures, figure.metric.name, &figure);
    }
  }
  return figures;
}

std::vector<Benchmark> PrintingRun::benchmarks(Params const& params) const {
  std::vector<Benchmark> all;
  std::set<std::string> seen{""};
  for (auto const& figure : printout_.figures) {
    auto const key = key_of(figure);
    if (!seen.insert(key).second) continue;
    auto& benchmark = all.emplace_back(Benchmark{.name = make_id(figure.name, params),
                                                 .case_name = figure.name,
                                                 .params = params,
                                                 .note = key});
    for (auto const& [metric, found] : figures_of(key)) benchmark.metrics.push_back(metric);
  }
  return all;
}

std::pair<WorkerResult, Slice> PrintingRun::part_of(Benchmark const& benchmark) const {
  auto own = result_;
  own.original_name = benchmark.name;
  auto const fail = [&](std::string message) {
    own.status = Status::error;
    own.message = std::move(message);
    return std::pair(own, Slice{});
  };
  if (own.status != Status::ok) return {own, {}};
  auto const figures = figures_of(benchmark.note);
  for (auto const& metric : benchmark.metrics) {
    if (find_named(figures, metric) != nullptr) continue;
    own.output = printout_.last_words;
    return fail(fmt::format("a run did not print its {}, which the first run did",
                            metric.empty() ? time_name : metric));
  }
  if (find_named(figures, "") == nullptr)
    return fail("only a metric was found for it; give its case a figure without `metric` too");

  Slice slice;
  for (auto const& [metric, figure] : figures) {
    if (!figure->failure.empty()) return fail(figure->failure);
    if (!metric.empty()) {
      own.counters.emplace_back(metric, figure->value);
      own.declared.push_back(figure->metric);
      own.declared.back().name = metric_of_counter(metric);
      continue;
    }
    own.items = figure->items;
    own.bytes = figure->bytes;
    own.time_rounding = figure->metric.step / figure->value;
    if (own.time_rounding > coarse_step)
      own.warnings.emplace_back(
          "its time is printed with only one or two digits, which may hide a change or magnify it");
    auto const elapsed = printout_.elapsed_ns;
    // The program has its own idea of a time, so nothing is taken off for the machine's stalls.
    slice = {.iterations = elapsed > 0 ? 1.0 : 0.0,
             .time_ns = figure->value,
             .clock = static_cast<double>(ClockKind::manual),
             .elapsed_ns = elapsed,
             .unpaused_ns = elapsed,
             .thread_cpu_ns = elapsed};
  }
  return {own, slice};
}

}  // namespace benchdock::host
