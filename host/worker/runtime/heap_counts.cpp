// A child opens the shared page through /proc, so that it reaches grandchildren too.
#include "worker/runtime/heap_counts.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

#include "worker/runtime/shared_page.hpp"

namespace benchdock::host {

void add_stretch(HeapUse const& start, HeapUse const& end, HeapUse& sum) {
  sum = {sum.allocations + end.allocations - start.allocations, sum.bytes + end.bytes - start.bytes,
         std::max(sum.peak_bytes, end.peak_bytes)};
}

void report_heap_use(HeapTotals const& totals, HeapUse const& use, double iterations,
                     bool is_common_count, WorkerResult& result) {
  if (totals.processes == 0) {
    result.obstacle = "lib/benchdock/count_allocations.so is not loaded";
  } else if (totals.is_blind != 0) {
    result.obstacle = "its executable has its own malloc, which the counter cannot see";
  } else {
    auto const each = [&](std::int64_t total) { return std::max<double>(total, 0) / iterations; };
    auto const block_bytes = use.allocations > 0 ? each(use.bytes) / each(use.allocations) : 0;
    // A container that grows allocates about log2(n) times in n iterations.
    auto const apart = std::log2(iterations) / iterations;
    auto const beside = is_common_count ? 0 : apart;
    result.readings = {
        {"allocations", {each(use.allocations), beside, apart}},
        {"allocated_bytes", {each(use.bytes), beside * block_bytes, apart * block_bytes}},
        {"peak_heap", {static_cast<double>(use.peak_bytes)}}};
  }
}

HeapMeter::HeapMeter()
    : read_(reinterpret_cast<HeapReader*>(::dlsym(RTLD_DEFAULT, "benchdock_read_heap"))) {}

SharedHeapPage::SharedHeapPage() : page_(make_shared_page<HeapPage>(file_)) {}

std::pair<std::string, std::string> SharedHeapPage::variable() const {
  return {HEAP_PAGE_VARIABLE, fmt::format("/proc/{}/fd/{}", ::getpid(), file_.get())};
}

}  // namespace benchdock::host
