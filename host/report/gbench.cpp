// Writes Google Benchmark's JSON, for its compare.py and for the dashboards that read the format.
#include <gbench_json.hpp>
#include <map>

#include "model/lasting_names.hpp"
#include "model/metric_table.hpp"
#include "report/formats.hpp"
#include "report/formatting.hpp"
#include "report/gate_text.hpp"
#include "report/metric_text.hpp"
#include "support/json.hpp"

namespace benchdock::host {
namespace {

Json gbench_heading(Context const& context) {
  Json caches = Json::array();  // The Bencher dashboard requires this array, even if empty.
  for (auto const& cache : context.caches) {
    caches.push_back({{"type", cache.type},
                      {"level", cache.level},
                      {"size", cache.size},
                      {"num_sharing", cache.num_sharing}});
  }
  return {{"date", context.date},
          {"label", context.label},
          {"host_name", context.host},
          {"executable", "benchdock"},
          {"cpu", context.cpu},
          {"num_cpus", context.cpus},
          {"mhz_per_cpu", std::isfinite(context.mhz) ? std::llround(context.mhz) : 0},
          {"cpu_scaling_enabled", !context.governor.empty() && context.governor != "performance"},
          {"caches", caches},
          {"load_avg", Json::array({std::isfinite(context.load) ? context.load : 0})},
          {"library_version", "benchdock " + context.benchdock},
          {"library_build_type", "release"}};
}

Json gbench_row(Result const& result, std::string const& row_name, std::size_t family,
                std::span<double const> times, std::size_t repetition) {
  double const time = times[repetition];
  double const share = result.time_ns->estimate > 0 ? time / result.time_ns->estimate : 1;
  // compare.py divides by cpu_time, so the real time stands in where there is no CPU time, as for a
  // result timed by a device's clock.
  bool const has_cpu_time = result.clock == ClockKind::wall && result.cpu_time_ns > 0.0;
  Json row{
      {"name", row_name},
      {"family_index", family},
      {"per_family_instance_index", 0},
      {"run_name", row_name},
      {"run_type", "iteration"},
      {"repetitions", times.size()},
      {"repetition_index", repetition},
      {"threads", result.concurrency.value_or(1)},
      {"iterations", std::max<std::int64_t>(1, result.iterations.value_or(1) / std::ssize(times))},
      {"real_time", time},
      {"cpu_time", has_cpu_time ? *result.cpu_time_ns * share : time},
      {"time_unit", "ns"}};
  if (auto const rate = result.per_second(result.items)) row["items_per_second"] = *rate / share;
  if (auto const rate = result.per_second(result.bytes)) row["bytes_per_second"] = *rate / share;
  auto counters = result.counters;
  for (auto const& [name, value] : shown_metrics(result)) {
    if (find_builtin(name) != nullptr && value.threshold && name != "cpu_time")
      counters.emplace_back(name, value.mean.estimate);
  }
  for (auto [name, value] : counters) {
    while (detail::is_gbench_field(name) || row.contains(name))
      name.insert(0, detail::gbench_counter_prefix);
    if (std::isfinite(value)) row[name] = value;
  }
  return row;
}

}  // namespace

std::string render_gbench(std::span<Results const> runs, bool row_for_each_worker) {
  std::string rows;
  std::map<std::string, std::size_t> families;
  LastingNames const names(runs);
  for (auto const& run : runs) {
    for (auto const& result : run.results) {
      if (!result.time_ns) continue;  // A time of 0 would read as a speed-up.
      auto const family = families.try_emplace(full_name(result), families.size()).first->second;
      // Without the side, readers would take the sides for repetitions of one benchmark.
      auto const name = names.of(result) + (result.side.empty() ? "" : "/side:" + result.side);
      std::span<double const> times(&result.time_ns->estimate, 1);
      if (row_for_each_worker && !result.samples_ns.empty()) times = result.samples_ns;
      for (std::size_t i = 0; i < times.size(); ++i) {
        rows += (rows.empty() ? "\n" : ",\n") + dump(gbench_row(result, name, family, times, i));
      }
    }
  }
  auto context = gbench_heading(runs.empty() ? Context{} : runs.front().context);
  if (runs.size() == 1 && concluded_gate(runs[0]) != nullptr) context["gate"] = gate_line(runs[0]);
  return "{\"context\":" + dump(context) + ",\n\"benchmarks\":[" + rows + "]}\n";
}

}  // namespace benchdock::host
