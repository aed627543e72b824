// Measures one benchmark of a program, by one of two methods.
//
// Interleaved: the programs of a group are all alive on one CPU, and each is continued for a
// few milliseconds in turn. The time is the CPU time that the program reports.
// Whole turns: a benchmark that sleeps, spins or has threads runs from its start to its report
// without a stop, and the time is the real time that it reports.
//
// A benchmark starts out interleaved, and is started again for whole turns if it proves unfit.
#include <algorithm>
#include <deque>

#include "worker/children/measurement.hpp"
#include "worker/children/run_length.hpp"
#include "worker/children/timed_usage.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/timer_state.hpp"

namespace benchdock::host {
namespace {

using namespace std::chrono_literals;

/// Shorter turns follow the machine's drift more closely, but each starts with cold caches.
constexpr Seconds interleaved_turn = 3ms;
/// How long a running program is left alone before the supervisor gets an answer.
constexpr Seconds watch_time = 20ms;
/// A start that gives no sample is tried again, but not for ever.
constexpr int max_fruitless_starts = 5;

/// Returns the index of the task's first benchmark in the run, if the run has yet to time that.
std::optional<std::int64_t> find_ahead(ProgramRun const& run, ProgramTask const& task) {
  if (task.program.path != run.task.program.path) return std::nullopt;
  auto const& wanted = task.listing.benchmarks.front();
  for (std::int64_t i = 0; i < std::ssize(run.report.benchmarks); ++i) {
    auto const& covered = run.task.listing.benchmarks[i];
    if (covered.name == wanted.name && covered.case_name == wanted.case_name &&
        !run.report.benchmarks[i].status && run.report.reached <= i)
      return i;
  }
  return std::nullopt;
}

class ProgramMeasurement final : public ChildMeasurement {
 public:
  ProgramMeasurement(ProgramTask const& task, ProgramHost& host, WorkerResult& result)
      : task_(task), host_(host), result_(result) {
    auto const& benchmark = task.listing.benchmarks.front();
    result.original_name = benchmark.name;
    result.command = {task.program.path};
    observed_ = task.observed;
    if (benchmark.threads > 1) result.concurrency = benchmark.threads;
    if ((benchmark.flags & BD_BENCHMARK_WHOLE_TURNS) != 0 || task.is_profiled)
      observed_.needs_whole_turns = true;
    if (task.iterations && (benchmark.flags & BD_BENCHMARK_TAKES_COUNT) == 0)
      result.warnings.emplace_back(
          "`iterations` has no effect, as the program cannot be given a count");
  }

  Slice take_turn(Grant const& grant) override {
    budget_ = Nanoseconds(grant.length_ns);
    cpu_ = static_cast<int>(grant.cpu);
    auto const pace =
        stage_ == Stage::absent && (is_done_ || !slices_.empty()) ? Pace::paused : advance();
    auto const progress = budget_ > 0s ? (spent_ + turn_time_) / budget_ : 0;
    if (stage_ != Stage::absent) return paced(pace, progress);
    if (slices_.empty()) return paced(is_done_ ? Pace::done : pace, progress);
    auto const slice = slices_.front();
    slices_.pop_front();
    return paced(slices_.empty() && is_done_ ? Pace::done : Pace::paused, progress, slice);
  }

 private:
  /// The life of one start of the program.
  enum class Stage { absent, approaching, interleaved, whole_turn, exiting };

  ProgramChild& child() const { return *run_.child; }
  ReportedBenchmark const& reported() const { return run_.report.benchmarks[index_]; }
  bool has_flag(std::uint32_t flag) const { return (harness_flags_ & flag) != 0; }

  Pace advance() {
    switch (stage_) {
      case Stage::absent:
        start();
        return approach();
      case Stage::approaching:
        return approach();
      case Stage::interleaved:
        return run_interleaved();
      case Stage::whole_turn:
        return run_whole();
      case Stage::exiting:
        break;
    }
    return await_exit();
  }

  void start() {
    current_timer = &own_timer;
    auto waiting = std::exchange(host_.waiting, std::nullopt);
    auto const ahead = waiting ? find_ahead(*waiting, task_) : std::nullopt;
    // A probe and a slow first iteration may each cost one start. If more give no time, they are so
    // short that one stop ends the program's own search for a count.
    auto const stretch = std::pow(8, std::max(fruitless_starts_ - 2, 0));
    auto const length = choose_length(task_, observed_, stretch * budget_);
    is_inherited_ = ahead && !task_.needs_own_start && !task_.runs_one_loop &&
                    length.iterations == 0 && observed_.first_iteration_ns == 0 &&
                    !observed_.climbs_through_setups;
    if (!is_inherited_) waiting.reset();
    run_ = waiting ? std::move(*waiting) : host_.start(task_, length, cpus_);
    index_ = is_inherited_ ? *ahead : 0;
    result_.command = run_.command;
    result_.variables = {run_.variables.begin(), run_.variables.end()};
    stage_ = Stage::approaching;
    is_setting_up_ = false;
    untimed_ = silence_ = turn_time_ = {};
    timed_ = {};
    contacts_ = {};
    observed_.longest_setup_seconds = observed_.all_setups_seconds = 0;
    observed_.slow_setups = 0;
    last_look_ = host_.now();
  }

  /// Gives up this start. There is another, unless the measurement is done.
  Pace end_start() {
    current_timer = &own_timer;
    run_ = {};
    stage_ = Stage::absent;
    turn_time_ = {};
    return Pace::setting_up;
  }

  /// Takes note of what the program has done, and returns the time since the last look. A far
  /// longer one than was asked for means that the whole run was suspended, which must not count
  /// towards a timeout.
  Seconds look(bool has_news) {
    auto const now = host_.now();
    if (child().clock().has_collided != 0) result_.collision = Collision::seen;
    if (has_news) run_.report = host_.read_report(run_);
    if (run_.report.reached) child().clock().hurries = 0;
    return std::min<Seconds>(now - std::exchange(last_look_, now), 1s);
  }

  /// Lets the program start up, and pass any benchmarks before this one.
  Pace approach() {
    child().move_to(cpus_);
    while (run_.report.reached != index_ && !reported().status) {
      bool const has_news = child().run_for(watch_time / 4);
      auto const waited = look(has_news);
      untimed_ += waited;
      silence_ = has_news ? 0s : silence_ + waited;
      if (run_.report.reached == index_ || reported().status) break;
      // Passing other benchmarks is worth it only while that is cheaper than a new start.
      bool const is_too_dear = has_flag(BD_HARNESS_RUNS_OTHERS)
                                   ? silence_.count() > task_.limits.timeout_seconds
                                   : untimed_ > run_.start_time;
      if (is_inherited_ && (child().exit() || is_too_dear)) return end_start();
      require_alive(child().report().empty() ? Phase::setting_up : Phase::measuring, silence_,
                    child().state());
      if (child().is_running()) return Pace::setting_up;
    }
    if (!is_inherited_) run_.start_time = untimed_;
    begin_benchmark();
    return reported().status ? conclude() : Pace::paused;
  }

  void begin_benchmark() {
    auto& clock = child().clock();
    // A program that reports only at the end has already run the benchmark.
    if (!reported().status && !child().exit()) child().forget_output();
    untimed_ = {};
    if (observed_.hides_timer) clock.finds_edges = 0;
    sees_timer_ = clock.is_attached != 0 && clock.finds_edges != 0;
    if (!sees_timer_) clock.edges = clock.edges | 1;
    first_edge_ = edges_ = clock.edges;
    current_timer = &clock.edges;
    state_ = child().state();
    // With neither a CPU time in the report nor an agent, stops would count as the benchmark's
    // time.
    bool const reports_cpu_time = has_flag(BD_HARNESS_READS_CPU_CLOCK);
    if (clock.is_attached == 0 && !reports_cpu_time) observed_.needs_whole_turns = true;
    stage_ = !observed_.needs_whole_turns && budget_ > 0s ? Stage::interleaved : Stage::whole_turn;
    clock.hides_waiting = stage_ == Stage::interleaved && !reports_cpu_time ? 1 : 0;
  }

  /// A program that counts its CPUs late must not be pinned before it has shown that it has no
  /// threads. One that has ended between two looks shows only by its CPU time.
  void choose_cpus() const {
    bool const has_shown_one_thread =
        observed_.has_run ||
        (stage_ == Stage::interleaved && edges_ >= first_edge_ + 2 && !timed_.needs_all_cpus());
    bool const pins = cpu_ >= 0 && has_shown_one_thread && !observed_.needs_all_cpus &&
                      !is_setting_up_ && !result_.concurrency;
    child().move_to(pins ? Cpus{cpu_} : cpus_);
  }

  /// Returns whether the report has grown.
  bool run_for(Seconds limit) {
    choose_cpus();
    if (!child().is_running()) last_look_ = host_.now();
    return child().run_for(limit);
  }

  /// Accounts for the time since the last look, as timed or as a set-up.
  void account(bool has_news) {
    auto const elapsed = look(has_news);
    auto const before = std::exchange(state_, child().state());
    auto const edges_before = std::exchange(edges_, child().clock().edges);
    result_.peak_memory_bytes = std::max(result_.peak_memory_bytes, state_.peak_memory_bytes);

    bool const was_timed = !is_setting_up_ && (edges_ != edges_before || edges_ % 2 == 1);
    if (was_timed) {
      timed_.add(before, state_, elapsed, edges_ == edges_before);
      turn_time_ += stage_ == Stage::interleaved
                        ? Seconds((state_.usage.main_cpu_ns - before.usage.main_cpu_ns) / 1e9)
                        : elapsed;
    } else {
      untimed_ += elapsed;
    }
    if (edges_ != edges_before) end_setup();
    if (!task_.observed.has_run) note_contacts(was_timed && edges_ % 2 == 1);
    if (reported().status) return;
    require_alive(was_timed ? Phase::measuring : Phase::setting_up,
                  was_timed ? timed_.elapsed() / repetitions_begun() : untimed_, state_);
  }

  void note_contacts(bool is_timed) {
    contacts_.add(child().contacts(), is_timed);
    if (contacts_.hides_claims(child().clock().is_attached != 0))
      result_.collision = std::max(result_.collision, Collision::possible);
  }

  /// The timeout is for one repetition. Where those cannot be seen, it is for all together.
  double repetitions_begun() const {
    return static_cast<double>(
        std::clamp<std::int64_t>((edges_ - first_edge_ + 1) / 2, 1, run_.length.repetitions));
  }

  void end_setup() {
    auto const time = std::exchange(untimed_, {});
    if (time < slow_setup) return;
    ++observed_.slow_setups;
    observed_.all_setups_seconds += time.count();
    observed_.longest_setup_seconds = std::max(observed_.longest_setup_seconds, time.count());
  }

  [[noreturn]] void fail(Status status, std::string const& message) const {
    throw ChildFailure(status, message, child().last_words());
  }

  void require_alive(Phase phase, Seconds silence, ChildState const& state) const {
    if (auto const exit = child().exit()) {
      if (exit->is_success()) fail(Status::error, "the program ended without reporting it");
      fail(Status::crashed, describe_exit(*exit) + " " + during(phase));
    }
    if (auto const breach = find_breach(task_.limits, phase, silence, state.peak_memory_bytes))
      fail(breach->status, breach->cause + " " + during(phase));
  }

  Pace run_interleaved() {
    bool has_news = run_for(is_setting_up_ ? watch_time / 4 : interleaved_turn);
    if (!is_setting_up_) has_news = child().pause() || has_news;
    // Without the agent, a stop can make a system call fail. Whole turns have no stops.
    if (child().clock().is_attached == 0 && has_failed(has_news)) return fall_back();
    account(has_news);
    if (reported().status) return conclude();
    if (timed_.rules_out_cpu_time(budget_) || contacts_.may_spin()) return fall_back();
    if (is_setting_up_) is_setting_up_ = child().is_running();
    // A long set-up need not take turns. It runs freely, and stops itself when the timer starts.
    if (untimed_ > (task_.observed.slow_setups > 0 ? slow_setup / 10 : slow_setup))
      is_setting_up_ = true;
    child().clock().stops_at_timer = is_setting_up_ ? 1 : 0;
    return is_setting_up_ ? Pace::setting_up : Pace::paused;
  }

  bool has_failed(bool has_news) const {
    auto const status = has_news ? host_.read_report(run_).benchmarks[index_].status : std::nullopt;
    return status ? *status != BD_OK : child().exit().has_value();
  }

  Pace run_whole() {
    account(run_for(watch_time));
    return reported().status ? conclude() : Pace::keeps_turn;
  }

  Pace fall_back() {
    observed_.needs_whole_turns = true;
    observed_.needs_all_cpus = timed_.needs_all_cpus();
    return end_start();
  }

  /// Turns the benchmark's report into slices, and decides whether the program is started again.
  Pace conclude() {
    if (auto const status = reported().status.value(); status != BD_OK)
      throw Error(status, reported().message);
    auto samples = reported().samples;
    if (samples.empty()) raise_error("the program reported no time for it");
    if (sees_timer_ && edges_ == first_edge_ && budget_ > 0s) {
      observed_.hides_timer = true;
      return end_start();
    }
    bool const is_interleaved = stage_ == Stage::interleaved;
    if (is_interleaved && (contacts_.may_spin() ||
                           !timed_.allows_cpu_time(samples, child().clock().hides_waiting != 0)))
      return fall_back();
    observed_.needs_all_cpus = observed_.needs_all_cpus || timed_.needs_all_cpus();
    take_figures(samples.back());
    for (auto& sample : samples)
      sample.time_ns = is_interleaved ? sample.cpu_ns.value_or(sample.time_ns) : sample.time_ns;
    bool const is_first = !observed_.has_run;
    auto const length = run_.length;
    // A stall does not come back at each start, but a cost of the benchmark's own does.
    if (fruitless_starts_ < 2 && was_cut_short(samples, length, observed_)) samples.clear();
    learn_from(samples, task_, length, budget_, observed_);
    for (auto const& sample : samples)
      slices_.push_back(is_interleaved ? by_cpu_time(sample)
                                       : timed_.by_real_time(sample, samples.size()));

    if (!samples.empty())
      spent_ += std::max(turn_time_, length.time * length.repetitions * observed_.overshoot);
    turn_time_ = {};
    is_done_ = budget_ == 0s ||
               (!samples.empty() && (is_interleaved || is_inherited_ || spent_ > 0.8 * budget_));
    if (samples.empty() && !is_done_ && ++fruitless_starts_ == max_fruitless_starts)
      raise_error("the program gave no usable time in five starts");
    return leave_benchmark(is_first);
  }

  void take_figures(ReportedSample const& sample) {
    if (sample.threads > 0)
      result_.concurrency = sample.threads > 1 ? std::optional(sample.threads) : std::nullopt;
    result_.items = sample.items;
    result_.bytes = sample.bytes;
    result_.counters = sample.counters;
  }

  /// A program may check its answers after its last benchmark, so it runs to its end. If that is
  /// slow, it does so only in the instance's first start and in its long runs.
  Pace leave_benchmark(bool is_first) {
    if (!sees_timer_) child().clock().edges = edges_ + 1;
    if (index_ + 1 < std::ssize(run_.report.benchmarks)) {
      if (is_done_ && !task_.runs_one_loop) host_.waiting = std::move(run_);
      return end_start();
    }
    // Where other benchmarks would run meanwhile, their failures are not this one's.
    if (has_flag(BD_HARNESS_RUNS_OTHERS) || task_.program.ignores_failure ||
        (observed_.has_slow_exit && !is_first && !task_.runs_one_loop))
      return end_start();
    current_timer = &own_timer;
    child().clock().stops_at_timer = 0;
    child().move_to(cpus_);
    stage_ = Stage::exiting;
    untimed_ = {};
    return await_exit();
  }

  Pace await_exit() {
    do {
      child().run_for(watch_time / 4);
      untimed_ += look(false);
    } while (!child().is_running() && !child().exit());
    std::string const after = run_.report.benchmarks.size() > 1
                                  ? " after this benchmark and others before it"
                                  : " after the benchmark";
    auto const exit = child().exit();
    if (!exit) {
      if (auto const breach = find_breach(task_.limits, Phase::setting_up, untimed_))
        fail(breach->status, breach->cause + after);
      return Pace::setting_up;
    }
    if (!exit->is_success())
      fail(exit->by_signal ? Status::crashed : Status::error, describe_exit(*exit) + after);
    observed_.has_slow_exit = untimed_ > slow_setup;
    return end_start();
  }

  ProgramTask const& task_;
  ProgramHost& host_;
  WorkerResult& result_;
  Observations& observed_ = result_.observed;
  std::uint32_t harness_flags_ = host_.harness_flags(task_.program);
  Cpus cpus_ = host_.allowed_cpus();
  Seconds budget_{};
  int cpu_ = -1;
  Seconds spent_{};  // by the starts that have ended
  int fruitless_starts_ = 0;
  bool is_done_ = false;
  std::deque<Slice> slices_;  // these wait to be sent, one for each grant

  // The rest describes the current start of the program.
  Stage stage_ = Stage::absent;
  ProgramRun run_;
  std::int64_t index_ = 0;
  bool is_inherited_ = false;  // an earlier instance started it
  bool is_setting_up_ = false;
  bool sees_timer_ = false;
  Clock::time_point last_look_;
  Seconds silence_{};
  Seconds untimed_{};  // since its timer last ran
  Seconds turn_time_{};
  std::int64_t first_edge_ = 0;
  std::int64_t edges_ = 0;
  ChildState state_;
  TimedUsage timed_;
  ContactRecord contacts_;
};

}  // namespace

std::unique_ptr<ChildMeasurement> measure_program(ProgramTask const& task, ProgramHost& host,
                                                  WorkerResult& result) {
  return std::make_unique<ProgramMeasurement>(task, host, result);
}

}  // namespace benchdock::host
