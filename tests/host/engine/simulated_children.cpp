// A program's life is a list of steps, each with a length and with what happens at its end.
#include "host/engine/simulated_children.hpp"

#include <deque>
#include <functional>

namespace benchdock::host {
namespace {

class SimulatedChild final : public ProgramChild {
 public:
  SimulatedChild(ChildWorld& world, ProgramTask const& task, RunLength const& length)
      : world_(world), program_(world.programs.at(task.program.path)) {
    ++world_.program_starts;
    page_.is_attached = program_.has_agent ? 1 : 0;
    page_.finds_edges = 1;
    told.benchmarks.resize(task.listing.benchmarks.size());
    add(program_.start, [this] { tell_of(0); });
    auto const luck =
        std::exp(std::normal_distribution(0.0, program_.process_deviation)(world.random));
    for (std::int64_t i = 0; i < std::ssize(told.benchmarks); ++i)
      add_benchmark(i, luck * *find_named(program_.costs_ns, task.listing.benchmarks[i].name),
                    length);
    add(program_.exit_time, [this] {
      exit_ = {.number = program_.exit_code};
      is_running_ = false;
    });
  }
  SimulatedChild(SimulatedChild const&) = delete;
  SimulatedChild& operator=(SimulatedChild const&) = delete;
  ~SimulatedChild() override { world_.file_users -= uses_file_ ? 1 : 0; }

  bool run_for(Seconds limit) override {
    auto const before = text_.size();
    for (is_running_ = !exit_; is_running_ && limit > Seconds{};) {
      auto& step = steps_.front();
      auto const time = std::min(limit, step.left);
      use(time, step.is_timed);
      limit -= time;
      step.left -= time;
      if (step.left > Seconds{}) break;
      step.at_end();
      steps_.pop_front();
    }
    return text_.size() > before;
  }

  bool pause() override {
    if (!std::exchange(is_running_, false)) return false;
    ++usage_.sleeps;
    has_failed_ = has_failed_ || program_.fails_if_stopped;
    return false;
  }

  void move_to(Cpus const& cpus) override { cpu_ = cpus.size() == 1 ? *cpus.begin() : -1; }
  bool is_running() const override { return is_running_; }
  std::optional<ProcessExit> exit() const override { return exit_; }
  ChildState state() override {
    auto usage = usage_;
    if (!world_.shows_sleep) usage.sleeps = 0;
    return {usage, program_.has_helper, world_.shows_sleep, 1 << 20};
  }
  Contacts contacts() const override { return program_.contacts; }
  ClockPage volatile& clock() override { return page_; }
  std::string const& report() const override { return text_; }
  std::string last_words() const override { return "last words"; }
  void forget_output() override {}

  Report told;

 private:
  struct Step {
    Seconds left;
    std::function<void()> at_end;
    bool is_timed;
  };

  void add(Seconds length, std::function<void()> at_end, bool is_timed = false) {
    steps_.push_back({length, std::move(at_end), is_timed});
  }

  void add_benchmark(std::int64_t index, double cost_ns, RunLength const& length) {
    auto const count = std::max(1.0, std::round(Nanoseconds(length.time).count() / cost_ns));
    for (auto loop = -std::int64_t{program_.trials}; loop < length.repetitions; ++loop) {
      add(program_.setup, [this] { start_timer(); });
      add(Nanoseconds(cost_ns * (loop < 0 ? 1 : count)), [this] { pass_edge(); }, true);
    }
    add({}, [=, this] {
      ReportedSample const sample{
          .iterations = count, .time_ns = cost_ns, .cpu_ns = cost_ns * (1 - program_.sleep_share)};
      told.benchmarks[index] = {std::vector(length.repetitions, sample),
                                has_failed_ ? BD_ERROR : BD_OK, "disturbed"};
      tell_of(std::min(index + 1, std::ssize(told.benchmarks) - 1));
    });
  }

  void start_timer() {
    if (program_.writes_fixed_file && !std::exchange(uses_file_, true)) ++world_.file_users;
    if (uses_file_ && world_.file_users > 1) {
      page_.has_collided = 1;
      has_failed_ = true;
    }
    pass_edge();
    if (page_.edges % 2 == 1 && std::exchange(page_.stops_at_timer, 0) != 0) is_running_ = false;
  }

  void pass_edge() {
    if (program_.has_agent && !program_.hides_timer) ++page_.edges;
  }

  void tell_of(std::int64_t index) {
    told.reached = index;
    text_ += '.';
    is_running_ = false;
  }

  void use(Seconds time, bool is_timed) {
    auto const sleep_share = is_timed ? program_.sleep_share : 0;
    world_.pass(time);
    usage_.main_cpu_ns += Nanoseconds(time).count() * (1 - sleep_share);
    usage_.sleeps += sleep_share > 0 ? 2 : 0;
    if (is_timed) world_.timed_on.insert(cpu_);
  }

  ChildWorld& world_;
  SimulatedProgram const& program_;
  std::deque<Step> steps_;
  ClockPage page_{};
  ChildUsage usage_;
  std::string text_;
  std::optional<ProcessExit> exit_;
  int cpu_ = -1;
  bool is_running_ = true;
  bool has_failed_ = false;
  bool uses_file_ = false;
};

class SimulatedProgramHost final : public ProgramHost {
 public:
  explicit SimulatedProgramHost(ChildWorld& world) : world_(world) {}

  Clock::time_point now() const override { return world_.now; }
  Cpus allowed_cpus() const override { return {0, 1, 2, 3}; }
  std::uint32_t harness_flags(Program const& /*program*/) const override {
    return BD_HARNESS_READS_CPU_CLOCK;
  }

  ProgramRun start(ProgramTask task, RunLength const& length, Cpus const& /*cpus*/) override {
    if (constexpr double slow_start = 0.1; task.listing.start_seconds < slow_start)
      task.listing.benchmarks.resize(1);
    auto child = std::make_unique<SimulatedChild>(world_, task, length);
    auto report = child->told;
    std::vector<std::string> command{task.program.path};
    return {std::move(task), length, std::move(child), std::move(command), {}, std::move(report)};
  }

  Report read_report(ProgramRun const& run) override {
    return dynamic_cast<SimulatedChild&>(*run.child).told;
  }

 private:
  ChildWorld& world_;
};

class SimulatedCommandRunner final : public CommandRunner {
 public:
  explicit SimulatedCommandRunner(ChildWorld& world) : world_(world) {}

  Clock::time_point now() const override { return world_.now; }

  FinishedCommand run(std::vector<std::string> const& words, CommandRole role, int cpu) override {
    constexpr double deviation = 0.002;
    auto const& command = world_.commands.at(words.front());
    auto const time =
        command.cost_ns * std::exp(std::normal_distribution(0.0, deviation)(world_.random));
    world_.pass(Nanoseconds(time));
    world_.commands_run.push_back(words.front());
    if (role == CommandRole::timed) world_.timed_on.insert(cpu);
    if (role != CommandRole::aside) output_ = command.output;
    if (role == CommandRole::reference) expected_ = output_;
    return {.exit = {.number = command.exit_code},
            .slice = {.iterations = 1,
                      .time_ns = time,
                      .elapsed_ns = time,
                      .unpaused_ns = time,
                      .thread_cpu_ns = time,
                      .other_cpu_ns = command.is_threaded ? time : 0},
            .has_left_process = command.leaves_process && role == CommandRole::timed};
  }

  std::string output_digest() override { return "digest of " + output_; }
  std::optional<std::string> difference_from_reference() const override { return expected_; }

 private:
  ChildWorld& world_;
  std::string output_;
  std::optional<std::string> expected_;
};

}  // namespace

std::unique_ptr<ProgramHost> simulated_program_host(ChildWorld& world) {
  return std::make_unique<SimulatedProgramHost>(world);
}

std::unique_ptr<CommandRunner> simulated_command_runner(ChildWorld& world) {
  return std::make_unique<SimulatedCommandRunner>(world);
}

}  // namespace benchdock::host
