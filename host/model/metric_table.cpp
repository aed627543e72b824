// To add a metric, add its row here, and have its source give readings under its name.
#include "model/metric_table.hpp"

#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr std::string_view counter_prefix = "counter.";

template <auto Member>
std::optional<double> field_of(Result const& result) {
  return result.*Member;
}

constexpr BuiltinMetric metric_table[] = {
    {.name = time_name,
     .unit = "ns",
     .drifts = true,
     .own_field =
         [](Result const& of) {
           return of.time_ns ? std::optional(of.time_ns->estimate) : std::nullopt;
         }},
    {.name = "cpu_time",
     .unit = "ns",
     .drifts = true,
     .absence = "a program that prints its figures does not tell which CPU time is a case's",
     .own_field = field_of<&Result::cpu_time_ns>},
    {.name = "peak_memory",
     .unit = "B",
     .threshold = 0.05,
     .is_watched = true,
     .absence = "its worker's peak may be that of an earlier instance",
     .own_field = field_of<&Result::peak_memory_bytes>},
    {.name = "peak_heap", .unit = "B", .source = MetricSource::heap, .is_watched = true},
    {.name = "allocations",
     .source = MetricSource::heap,
     .is_watched = true,
     .own_field = field_of<&Result::allocations>},
    {.name = "allocated_bytes",
     .unit = "B",
     .source = MetricSource::heap,
     .is_watched = true,
     .own_field = field_of<&Result::allocated_bytes>},
    {.name = "p99",
     .unit = "ns",
     .source = MetricSource::single_times,
     .threshold = 0.1,
     .drifts = true,
     .own_field =
         [](Result const& of) {
           return of.latency ? std::optional(of.latency->p99_ns) : std::nullopt;
         }},
    {.name = "file_size", .unit = "B", .source = MetricSource::files},
    {.name = "instructions",
     .is_watched = true,
     .absence = "only a plugin's are counted, and only where the kernel offers hardware counters",
     .own_field = field_of<&Result::instructions>},
};

}  // namespace

std::span<BuiltinMetric const> builtin_metrics() { return metric_table; }

BuiltinMetric const* find_builtin(std::string_view name) {
  return find_by_name(metric_table, name);
}

MetricSource source_of(std::string_view metric) {
  auto const* const builtin = find_builtin(metric);
  return builtin != nullptr ? builtin->source : MetricSource::timed_workers;
}

std::string metric_of_counter(std::string const& counter) {
  return find_builtin(counter) != nullptr ? std::string(counter_prefix) + counter : counter;
}

std::string counter_of_metric(std::string const& metric) {
  auto const rest = metric.substr(metric.starts_with(counter_prefix) ? counter_prefix.size() : 0);
  return find_builtin(rest) != nullptr ? rest : metric;
}

Named<MetricValue> metrics_of(Result const& result) {
  auto all = result.metrics;
  auto const add = [&](std::string const& name, MetricValue const& value) {
    if (find_named(all, name) == nullptr) all.emplace_back(name, value);
  };
  for (auto const& builtin : metric_table) {
    if (auto const value = builtin.own_field != nullptr ? builtin.own_field(result) : std::nullopt)
      add(std::string(builtin.name), {{*value}, std::string(builtin.unit), Better::lower});
  }
  for (auto const& [name, value] : result.counters) add(metric_of_counter(name), {{value}});
  return all;
}

}  // namespace benchdock::host
