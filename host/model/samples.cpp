// Accumulates an instance's slices and the results of its workers.
#include "model/samples.hpp"

#include <algorithm>

namespace benchdock::host {

bool is_threaded(Slice const& slice) {
  return slice.other_cpu_ns > 0.02 * slice.elapsed_ns + 10'000;
}

void Samples::add_to_totals(Grant const& grant, Slice const& slice) {
  clock = clock_of(slice);
  granted += static_cast<double>(grant.count);
  ++slices;
  for (auto const member :
       {&Slice::iterations, &Slice::time_ns, &Slice::pauses, &Slice::elapsed_ns,
        &Slice::unpaused_ns, &Slice::thread_cpu_ns, &Slice::other_cpu_ns, &Slice::sleeps,
        &Slice::preemptions, &Slice::page_faults, &Slice::cycles, &Slice::instructions,
        &Slice::user_ns, &Slice::system_ns}) {
    totals.*member += slice.*member;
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
  for (auto const& [name, value] : worker.counters) {
    find_or_add(counters, name).push_back(value);
  }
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
