// Measures one benchmark of a program, by one of two methods.
//
// Interleaved: the programs of a group are all alive on one CPU, and each is continued for a
// few milliseconds in turn. The time is the CPU time that the program reports.
// Whole turns: a benchmark that sleeps or has threads runs from its start to its report without a
// stop, and the time is the real time that it reports.
//
// A benchmark starts out interleaved, and is started again for whole turns if it proves unfit.
#include <algorithm>
#include <deque>

#include "support/quantity.hpp"
#include "worker/children/paced_task.hpp"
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

/// A program that goes on to further benchmarks. It waits here, stopped, for the worker's next job.
struct WaitingRun {
  std::unique_ptr<ProgramRun> run;
  Seconds start_time{};  // what it took to reach its first benchmark
};
WaitingRun waiting_run;

class ProgramMeasurement {
 public:
  ProgramMeasurement(Task const& task, WorkerResult& result) : task_(task), result_(result) {
    auto const& benchmark = task.program->listing.benchmarks.front();
    result.original_name = benchmark.name;
    result.command = {task.program->program.path};
    if (benchmark.threads > 1) result.concurrency = benchmark.threads;
    if ((benchmark.flags & BD_BENCHMARK_WHOLE_TURNS) != 0 || task.is_profiled)
      observed_.needs_whole_turns = true;
    if (task.iterations && (benchmark.flags & BD_BENCHMARK_TAKES_COUNT) == 0)
      result.warnings.emplace_back(
          "`iterations` has no effect, as the program cannot be given a count");
    if (task.cold_cache) result.warnings.emplace_back("`cold_cache` has no effect on a program");
  }

  Slice take_turn(Grant const& grant) {
    budget_ = Nanoseconds(grant.length_ns);
    cpu_ = static_cast<int>(grant.cpu);
    auto pace = Pace::paused;
    if (slices_.empty() && !is_done_) {
      if (!run_) start();
      pace = !is_at_benchmark_ ? approach() : is_interleaved_ ? run_interleaved() : run_whole();
    }
    auto const progress = budget_ > 0s ? (spent_ + turn_time_) / budget_ : 0;
    if (slices_.empty()) return paced(is_done_ ? Pace::done : pace, progress);
    auto const slice = slices_.front();
    slices_.pop_front();
    return paced(slices_.empty() && is_done_ ? Pace::done : Pace::paused, progress, slice);
  }

 private:
  ProgramProcess& process() const { return run_->process(); }
  ReportedBenchmark const& reported() const { return run_->report().benchmarks[index_]; }

  void start() {
    current_timer = &own_timer;
    auto waiting = std::exchange(waiting_run, {});
    auto const ahead = waiting.run ? waiting.run->find_ahead(*task_.program) : std::nullopt;
    auto const length = choose_length(task_, observed_, budget_);
    is_inherited_ = ahead && !task_.runs_one_loop && length.iterations == 0 &&
                    observed_.first_iteration_ns == 0 && !observed_.climbs_through_setups;
    if (is_inherited_) {
      run_ = std::move(waiting.run);
      start_time_ = waiting.start_time;
    } else {
      waiting = {};
      run_ = std::make_unique<ProgramRun>(*task_.program, length, cpus_);
    }
    index_ = is_inherited_ ? *ahead : 0;
    result_.command = process().command();
    is_at_benchmark_ = is_setting_up_ = false;
    untimed_ = silence_ = turn_time_ = {};
    timed_ = {};
    observed_.longest_setup_seconds = observed_.all_setups_seconds = 0;
    observed_.slow_setups = 0;
    last_look_ = Clock::now();
  }

  /// Returns the time since the last look at the program. A far longer one than was asked for means
  /// that the whole run was suspended, which must not count towards a timeout.
  Seconds look() {
    auto const now = Clock::now();
    return std::min<Seconds>(now - std::exchange(last_look_, now), 1s);
  }

  /// Lets the program start up, and pass any benchmarks before this one.
  Pace approach() {
    process().move_to(cpus_);
    while (run_->report().reached != index_ && !reported().status) {
      bool const has_news = process().run_for(watch_time / 4);
      if (has_news) run_->read_report();
      auto const waited = look();
      untimed_ += waited;
      silence_ = has_news ? 0s : silence_ + waited;
      if (run_->report().reached == index_ || reported().status) break;
      // Passing other benchmarks is worth it only while that is cheaper than a new start.
      bool const must_pass = (harness_flags_ & BD_HARNESS_RUNS_OTHERS) != 0;
      if (is_inherited_ &&
          (process().exit() ||
           (must_pass ? silence_.count() > task_.timeout_seconds : untimed_ > start_time_))) {
        run_.reset();
        return Pace::setting_up;
      }
      enforce_limits(silence_, process().report().empty(), process().state());
      if (process().is_running()) return Pace::setting_up;
    }
    if (!is_inherited_) start_time_ = untimed_;
    begin_benchmark();
    return reported().status ? conclude() : Pace::paused;
  }

  void begin_benchmark() {
    auto& clock = process().clock();
    is_at_benchmark_ = true;
    if (!reported().status) process().forget_output();
    untimed_ = {};
    sees_timer_ = clock.is_attached != 0 && clock.finds_edges != 0;
    if (!sees_timer_) clock.edges = clock.edges | 1;
    first_edge_ = edges_ = clock.edges;
    current_timer = &clock.edges;
    state_ = process().state();
    // With neither a CPU time in the report nor an agent, stops would count as the benchmark's
    // time.
    if (clock.is_attached == 0 && clock.finds_edges == 0) observed_.needs_whole_turns = true;
    is_interleaved_ = !observed_.needs_whole_turns && budget_ > 0s;
  }

  /// A program that counts its CPUs late must not be pinned before it has shown that it has no
  /// threads.
  void choose_cpus() const {
    bool const has_shown_one_thread = observed_.has_run || edges_ >= first_edge_ + 2;
    bool const pins = cpu_ >= 0 && has_shown_one_thread && !observed_.is_threaded &&
                      !is_setting_up_ && !result_.concurrency &&
                      (is_interleaved_ || observed_.has_run);
    process().move_to(pins ? Cpus{cpu_} : cpus_);
  }

  /// Accounts for the time since the last look, as timed or as a set-up.
  void account(bool has_news) {
    auto const elapsed = look();
    auto const before = std::exchange(state_, process().state());
    auto const edges_before = std::exchange(edges_, process().clock().edges);
    result_.peak_memory_bytes = std::max(result_.peak_memory_bytes, state_.peak_memory_bytes);
    if (has_news) run_->read_report();

    bool const was_timed = !is_setting_up_ && (edges_ != edges_before || edges_ % 2 == 1);
    if (was_timed) {
      timed_.add(state_.usage - before.usage, elapsed, state_.threads, edges_ == edges_before);
      turn_time_ += is_interleaved_
                        ? Seconds((state_.usage.main_cpu_ns - before.usage.main_cpu_ns) / 1e9)
                        : elapsed;
    } else {
      untimed_ += elapsed;
    }
    if (edges_ != edges_before) end_setup();
    if (!reported().status)
      enforce_limits(was_timed ? timed_.elapsed() / repetitions_begun() : untimed_, !was_timed,
                     state_);
  }

  /// The timeout is for one repetition. Where those cannot be seen, it is for all together.
  double repetitions_begun() const {
    return static_cast<double>(
        std::clamp<std::int64_t>((edges_ - first_edge_ + 1) / 2, 1, run_->length().repetitions));
  }

  void end_setup() {
    auto const time = std::exchange(untimed_, {});
    if (time < slow_setup) return;
    ++observed_.slow_setups;
    observed_.all_setups_seconds += time.count();
    observed_.longest_setup_seconds = std::max(observed_.longest_setup_seconds, time.count());
  }

  void enforce_limits(Seconds waited, bool is_setup, ChildState const& state) const {
    auto const fail = [&](Status status, std::string const& cause) {
      throw ChildFailure(status, cause + (is_setup ? " during set-up" : " while measuring"),
                         process().last_words());
    };
    if (auto const& exit = process().exit()) {
      if (exit->by_signal || exit->number != 0) fail(Status::crashed, describe_exit(*exit));
      throw ChildFailure(Status::error, "the program ended without reporting it",
                         process().last_words());
    }
    if (task_.memory_limit > 0 && state.peak_memory_bytes > task_.memory_limit)
      fail(Status::crashed,
           "used more than the memory limit of " + format_bytes(task_.memory_limit));
    if (Seconds const limit(is_setup ? task_.setup_timeout_seconds : task_.timeout_seconds);
        waited > limit)
      fail(Status::timeout,
           fmt::format("no answer for the {} of {}", is_setup ? "setup_timeout" : "timeout",
                       duration_text(limit)));
  }

  Pace run_interleaved() {
    choose_cpus();
    if (!process().is_running()) look();
    bool has_news = process().run_for(is_setting_up_ ? watch_time / 4 : interleaved_turn);
    if (!is_setting_up_) has_news = process().pause() || has_news;
    account(has_news);
    if (reported().status) return conclude();
    if (timed_.rules_out_cpu_time(budget_)) return fall_back();
    if (is_setting_up_) is_setting_up_ = process().is_running();
    // A long set-up need not take turns. It runs freely, and stops itself when the timer starts.
    if (untimed_ > (task_.observed.slow_setups > 0 ? slow_setup / 10 : slow_setup))
      is_setting_up_ = true;
    process().clock().stops_at_timer = is_setting_up_ ? 1 : 0;
    return is_setting_up_ ? Pace::setting_up : Pace::paused;
  }

  Pace run_whole() {
    choose_cpus();
    if (!process().is_running()) look();
    account(process().run_for(watch_time));
    return reported().status ? conclude() : Pace::keeps_turn;
  }

  Pace fall_back() {
    observed_.needs_whole_turns = true;
    observed_.is_threaded = timed_.is_threaded();
    run_.reset();
    turn_time_ = {};
    return Pace::setting_up;
  }

  /// Turns the benchmark's report into slices, and decides whether the program is started again.
  Pace conclude() {
    if (auto const status = *reported().status; status != BD_OK)
      throw Error(status, reported().message);
    auto samples = reported().samples;
    if (samples.empty()) raise_error("the program reported no time for it");
    if (is_interleaved_ && !timed_.allows_cpu_time(samples)) return fall_back();
    observed_.is_threaded = observed_.is_threaded || timed_.is_threaded();
    if (auto const threads = samples.back().threads; threads > 0)
      result_.concurrency = threads > 1 ? std::optional(threads) : std::nullopt;
    result_.items = samples.back().items;
    result_.bytes = samples.back().bytes;
    result_.counters = samples.back().counters;
    for (auto& sample : samples) {
      if (is_interleaved_ && sample.cpu_ns) sample.time_ns = *sample.cpu_ns;
    }
    auto const length = run_->length();
    // A stall does not come back at each start, but a cost of the benchmark's own does.
    if (fruitless_starts_ < 2 && was_cut_short(samples, length, observed_)) samples.clear();
    learn_from(samples, task_, length, budget_, observed_);
    for (auto const& sample : samples)
      slices_.push_back(is_interleaved_ ? timed_.by_cpu_time(sample)
                                        : timed_.by_real_time(sample, samples.size()));

    if (!samples.empty())
      spent_ += std::max(turn_time_, length.time * length.repetitions * observed_.overshoot);
    turn_time_ = {};
    is_done_ = budget_ == 0s ||
               (!samples.empty() && (is_interleaved_ || is_inherited_ || spent_ > 0.8 * budget_));
    if (samples.empty() && !is_done_ && ++fruitless_starts_ == max_fruitless_starts)
      raise_error("the program gave no usable time in five starts");
    if (!sees_timer_) process().clock().edges = edges_ + 1;
    if (is_done_ && !task_.runs_one_loop && run_->covers_more_than(index_))
      waiting_run = {std::move(run_), start_time_};
    run_.reset();
    return Pace::setting_up;
  }

  Task const& task_;
  WorkerResult& result_;
  Observations& observed_ = result_.observed;
  std::uint32_t harness_flags_ = harness_of(task_.program->program).flags;
  Cpus cpus_ = allowed_cpus();
  Seconds budget_{};
  int cpu_ = -1;
  Seconds spent_{};  // by the starts that have ended
  int fruitless_starts_ = 0;
  bool is_done_ = false;
  std::deque<Slice> slices_;  // these wait to be sent, one for each grant

  // The rest describes the current start of the program.
  std::unique_ptr<ProgramRun> run_;
  std::int64_t index_ = 0;
  bool is_inherited_ = false;  // an earlier instance started it
  bool is_at_benchmark_ = false;
  bool is_interleaved_ = false;
  bool is_setting_up_ = false;
  bool sees_timer_ = false;
  Clock::time_point last_look_;
  Seconds start_time_{};
  Seconds silence_{};
  Seconds untimed_{};  // since its timer last ran
  Seconds turn_time_{};
  std::int64_t first_edge_ = 0;
  std::int64_t edges_ = 0;
  ChildState state_;
  TimedUsage timed_;
};

}  // namespace

void measure_program(Task const& task, SupervisorChannel& channel, WorkerResult& result) {
  ProgramMeasurement measurement(task, result);
  for (auto grant = channel.begin({.paces_itself = true}); grant.count > 0;)
    grant = channel.next(measurement.take_turn(grant));
}

}  // namespace benchdock::host
