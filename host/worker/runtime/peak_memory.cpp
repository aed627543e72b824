// Combines the kernel's high-water marks for this process and its ended children with samples of
// its running children.
#include "worker/runtime/peak_memory.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/descendants.hpp"
#include "support/files.hpp"
#include "support/machine.hpp"

namespace benchdock::host {
namespace {

struct PeakRecord {
  std::optional<std::int64_t> first_heap_bytes;  // before this worker's first instance
  std::int64_t inherited_bytes = 0;              // what earlier instances may add to the peak
  std::int64_t with_children_bytes = 0;
  std::int64_t before_reset_bytes = 0;
  rusage earlier_children{};
  std::optional<std::int64_t> final_bytes;
};
PeakRecord peak_record;

rusage ended_children() {
  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  return usage;
}

std::int64_t heap_bytes() { return proc_bytes("/proc/self/status", "RssAnon"); }

/// Returns whether the kernel's mark could be reset to what is in use now.
bool reset_mark() {
  ::malloc_trim(0);
  return write_all(Descriptor(::open("/proc/self/clear_refs", O_WRONLY | O_CLOEXEC)).get(), "5");
}

}  // namespace

void begin_peak_memory() {
  peak_record = {.first_heap_bytes = peak_record.first_heap_bytes,
                 .earlier_children = ended_children()};
  if (!peak_record.first_heap_bytes) {
    peak_record.first_heap_bytes = heap_bytes();
    return;
  }
  peak_record.inherited_bytes =
      reset_mark() ? heap_bytes() - *peak_record.first_heap_bytes : peak_memory();
}

void leave_out_of_peak(std::function<void()> const& step) {
  auto const before = std::max(peak_record.before_reset_bytes, peak_memory());
  step();
  peak_record.before_reset_bytes = before;
  reset_mark();
}

void note_child_memory() {
  siginfo_t child{};
  if (::waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) != 0) return;
  peak_record.with_children_bytes =
      std::max(peak_record.with_children_bytes, memory_with_descendants(::getpid()));
}

void end_peak_memory() { peak_record.final_bytes = peak_memory(); }

void report_peak_memory(WorkerResult& result) {
  note_child_memory();
  auto peak = std::max({peak_record.final_bytes.value_or(peak_memory()),
                        peak_record.with_children_bytes, peak_record.before_reset_bytes});
  // An ended child's mark includes the pages that it shared with the worker, so the two are not
  // added. That mark cannot be reset, so an earlier instance's larger child hides this one's.
  auto const children = ended_children();
  auto const& earlier = peak_record.earlier_children;
  std::int64_t const child_peak = 1024 * children.ru_maxrss;
  if (children.ru_maxrss > earlier.ru_maxrss) peak = std::max(peak, child_peak);
  bool const hides_child = children.ru_minflt > earlier.ru_minflt && child_peak > peak;

  constexpr std::int64_t negligible_bytes = 4 << 20;
  result.peak_memory_bytes = peak;
  result.peak_is_shared =
      hides_child || peak_record.inherited_bytes > std::max(negligible_bytes, peak / 20);
}

}  // namespace benchdock::host
