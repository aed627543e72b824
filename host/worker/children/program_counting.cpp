// Counts the allocations in the timed iterations of a program's benchmark.
//
// The program is started twice: for a single iteration, and for many. The difference leaves out
// what only a loop's first iteration does, and the single one gives the peak of the heap.
#include "worker/children/measurement.hpp"
#include "worker/children/program_run.hpp"
#include "worker/children/timed_marks.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/heap_counts.hpp"

namespace benchdock::host {
namespace {

struct Count {
  HeapUse use{};
  double iterations = 0;
};

class ProgramCounting final : public ChildMeasurement {
 public:
  ProgramCounting(ProgramTask const& task, ProgramHost& host, WorkerResult& result)
      : task_(task), host_(host), result_(result) {
    result.command = {task.program.path};
    result.observed = task.observed;
  }

  Slice take_turn(Grant const& grant) override {
    if (!run_.child) start(Nanoseconds(grant.length_ns));
    if (!has_reported()) return paced(Pace::keeps_turn, 0);
    auto const count = read_count();
    run_ = {};
    if (!count) {
      result_.obstacle = "its timed iterations cannot be told from the rest of its work";
    } else if (starts_singly()) {
      single_ = count;
      return paced(Pace::keeps_turn, 0);
    } else {
      report(*count);
    }
    return paced(Pace::done, 1);
  }

 private:
  bool has_flag(std::uint32_t flag) const {
    return (task_.listing.benchmarks[0].flags & flag) != 0;
  }
  bool takes_count() const { return has_flag(BD_BENCHMARK_TAKES_COUNT); }

  bool starts_singly() const {
    return !single_ && reads_cpu_clock_ && (takes_count() || !has_flag(BD_BENCHMARK_IGNORES_TIME));
  }

  void start(Seconds time) {
    // The second repetition has none of the work that a static variable's first use does. A
    // program that searches for its count has that behind it already.
    RunLength length{2, {}, takes_count() ? 1 : 0};
    if (!starts_singly()) {
      length = {takes_count() ? 2 : 1,
                std::max<Seconds>(time, 3 * Nanoseconds(task_.observed.iteration_ns)),
                takes_count() ? 1 + task_.iterations.value() : 0};
    }
    auto task = task_;
    task.variables.push_back(page_.emplace().variable());
    run_ = host_.start(std::move(task), length, host_.allowed_cpus());
    last_news_ = host_.now();
  }

  bool has_reported() {
    constexpr Seconds between_looks{0.02};
    auto& child = *run_.child;
    if (child.run_for(between_looks)) {
      run_.report = host_.read_report(run_);
      last_news_ = host_.now();
    }
    if (run_.report.reached) child.clock().hurries = 0;
    if (!run_.report.benchmarks.empty() && run_.report.benchmarks[0].status) return true;
    if (auto const exit = child.exit())
      throw ChildFailure(Status::crashed, describe_exit(*exit), child.last_words());
    if (auto const breach = find_breach(task_.limits, Phase::setting_up, host_.now() - last_news_))
      throw ChildFailure(breach->status, breach->cause, child.last_words());
    return false;
  }

  std::optional<Count> read_count() const {
    auto const& reported = run_.report.benchmarks[0];
    if (reported.status != BD_OK || reported.samples.empty()) raise_error(reported.message);
    auto const& sample = reported.samples.back();
    auto const each_ns = reads_cpu_clock_ ? sample.cpu_ns.value_or(0) : sample.time_ns;
    // The time of several threads is their mean, and only the first one leaves marks.
    auto const use =
        use_while_timed(**page_, sample.iterations * each_ns, sample.threads > 1 ? 1 : 0.02);
    return use ? std::optional(Count{*use, sample.iterations}) : std::nullopt;
  }

  void report(Count count) {
    if (single_ && single_->iterations < count.iterations) {
      count = {{count.use.allocations - single_->use.allocations,
                count.use.bytes - single_->use.bytes, single_->use.peak_bytes},
               count.iterations - single_->iterations};
    }
    report_heap_use((**page_).totals, count.use, count.iterations, takes_count(), result_);
  }

  ProgramTask const& task_;
  ProgramHost& host_;
  WorkerResult& result_;
  bool reads_cpu_clock_ = (host_.harness_flags(task_.program) & BD_HARNESS_READS_CPU_CLOCK) != 0;
  std::optional<SharedHeapPage> page_;
  ProgramRun run_;
  Clock::time_point last_news_;
  std::optional<Count> single_;
};

}  // namespace

std::unique_ptr<ChildMeasurement> count_program(ProgramTask const& task, ProgramHost& host,
                                                WorkerResult& result) {
  return std::make_unique<ProgramCounting>(task, host, result);
}

}  // namespace benchdock::host
