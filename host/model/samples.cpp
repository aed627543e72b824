// Accumulates an instance's slices and the results of its workers.
#include "model/samples.hpp"

#include <algorithm>

#include "model/metric_table.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// The kernel maps a file's pages in batches, and counts a process's pages in batches too.
constexpr double peak_memory_resolution = 512 << 10;

/// Adds the readings that every timed worker gives for free.
void add_usage_readings(WorkerResult const& worker, Samples& samples) {
  if (worker.peak_memory_bytes > 0 && !worker.peak_is_shared)
    samples.add_reading("peak_memory",
                        {static_cast<double>(worker.peak_memory_bytes), peak_memory_resolution});
  auto const& [stint, round, totals, granted, run] = samples.current;
  if (granted == 0 || samples.kind == WorkKind::printout) return;
  samples.add_reading("cpu_time", {samples.cpu_ns_in(totals, granted)});
  if (totals.instructions > 0)
    samples.add_reading("instructions",
                        {samples.for_one_iteration(totals.instructions, totals, granted)});
}

}  // namespace

bool is_threaded(Slice const& slice) {
  return slice.other_cpu_ns > 0.02 * slice.elapsed_ns + 10'000;
}

/// The kernel's counters keep running while the case pauses the clock, so they are scaled by the
/// share of the elapsed time that was timed.
double Samples::for_one_iteration(double total, Slice const& over, double iterations) const {
  auto const timed = clock == ClockKind::wall ? std::min(1.0, over.time_ns / over.elapsed_ns) : 1;
  return total * timed / iterations;
}

double Samples::cpu_ns_in(Slice const& over, double iterations) const {
  if (kind == WorkKind::command) return (over.user_ns + over.system_ns) / iterations;
  return for_one_iteration(over.thread_cpu_ns + over.other_cpu_ns, over, iterations);
}

void Samples::add_reading(std::string const& metric, WorkerReading reading) {
  auto& all = find_or_add(readings, metric);
  all.values.push_back({current.stint, current.round, reading.value});
  all.resolution = std::max(all.resolution, reading.resolution);
  all.resolution_apart = std::max(all.resolution_apart, reading.resolution_apart);
}

void Samples::add_counters(WorkerResult const& worker) {
  for (auto const& [name, value] : worker.counters) add_reading(metric_of_counter(name), {value});
  for (auto const& metric : worker.declared) {
    if (find_by_name(declared, metric.name) == nullptr) declared.push_back(metric);
  }
}

void Samples::add_to_totals(Grant const& grant, Slice const& slice) {
  clock = clock_of(slice);
  granted += static_cast<double>(grant.count);
  current.granted += static_cast<double>(grant.count);
  ++slices;
  for (auto const member :
       {&Slice::iterations, &Slice::time_ns, &Slice::pauses, &Slice::elapsed_ns,
        &Slice::unpaused_ns, &Slice::thread_cpu_ns, &Slice::other_cpu_ns, &Slice::sleeps,
        &Slice::preemptions, &Slice::page_faults, &Slice::cycles, &Slice::instructions,
        &Slice::user_ns, &Slice::system_ns}) {
    totals.*member += slice.*member;
    current.totals.*member += slice.*member;
  }
}

void Samples::add_worker_result(WorkerResult worker) {
  peak_memory_bytes = std::max(peak_memory_bytes, worker.peak_memory_bytes);
  if (worker.peak_is_shared && !peak_is_shared) {
    peak_is_shared = true;
    warnings.emplace_back(
        "there is no figure for peak memory, as a reused worker's includes that of earlier "
        "instances; run this one alone to get it");
  }
  add_usage_readings(worker, *this);
  for (auto const& [name, reading] : worker.readings) add_reading(name, reading);
  add_counters(worker);
  audited.insert(audited.end(), worker.audited.begin(), worker.audited.end());
  if (worker.latencies) latencies.add(*worker.latencies);
  for (auto const& warning : worker.warnings) warn_once(warning);
  for (auto const& [code, runs] : worker.exit_codes) find_or_add(exit_codes, code) += runs;
  if (is_ok() && is_failure(worker.status) && !worker.output.empty())
    fault = {name_of(Phase::measuring), worker.output};
  if (is_ok()) worker_result = std::move(worker);
}

void Samples::warn_once(std::string const& warning) {
  if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
}

void Samples::fail(Status status, std::string message) {
  if (is_failure(worker_result.status)) return;
  worker_result.status = status;
  worker_result.message = std::move(message);
}

}  // namespace benchdock::host
