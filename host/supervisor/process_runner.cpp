// Implements Runner with real processes, the real clock, and the kernel's view of the machine.
#include "supervisor/process_runner.hpp"

#include <sched.h>

#include <benchdock/keep.hpp>
#include <mutex>
#include <random>
#include <thread>

#include "supervisor/context.hpp"
#include "supervisor/worker_process.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns the nanoseconds that one `step` takes, from the fastest of five batches of `count`
/// steps.
template <class Step>
double cost_of(int count, Step const& step) {
  double min_ns = std::numeric_limits<double>::infinity();
  for (int tries = 0; tries < 5; ++tries) {
    auto const began = Clock::now();
    for (auto left = count; left != 0; --left) step();
    min_ns = std::min(min_ns, Nanoseconds(Clock::now() - began).count() / count);
  }
  return min_ns;
}

/// Counts the other runnable tasks. The fourth field of /proc/loadavg includes this process.
long other_running_tasks() {
  auto const fields = split(read_if_present("/proc/loadavg"), ' ');
  return fields.size() < 4 ? 0 : std::strtol(fields[3].c_str(), nullptr, 10) - 1;
}

class ProcessRunner final : public Runner {
 public:
  ProcessRunner(OutputSink on_output, std::stop_token stop)
      : on_output_(std::move(on_output)), stop_(std::move(stop)) {}

  std::unique_ptr<Worker> start_worker(Path const& program, Environment const& variables,
                                       FindPlugin find_plugin) override {
    auto const& spawner = shared_spawner();
    return std::make_unique<WorkerProcess>(spawner, program, variables, std::move(find_plugin),
                                           on_output_, stop_);
  }

  bool has_processes() const override { return true; }
  Clock::time_point now() const override { return Clock::now(); }
  std::uint64_t draw_seed() override { return std::random_device()(); }

  Context describe_machine(std::optional<std::string> const& label) const override {
    return host::describe_machine(label);
  }

  /// If the machine seems busy, this checks several times, so that a short-lived task does not
  /// count.
  MachineLoad load() const override {
    MachineLoad load{other_running_tasks(), std::max(1U, std::thread::hardware_concurrency())};
    for (int looks = 0; looks < 8 && load.is_busy(); ++looks) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      load.other_tasks = std::min(load.other_tasks, other_running_tasks());
    }
    return load;
  }

  TimerCosts timer_costs() const override {
    static TimerCosts const costs{cost_of(100'000, [] { asm volatile(""
                                                                     :
                                                                     :
                                                                     : "memory"); }),
                                  cost_of(200, [] { keep(Clock::now()); })};
    return costs;
  }

  std::int64_t available_memory() const override { return host::available_memory(); }
  std::optional<double> cpu_quota() const override { return cpu_quota_; }
  Throttling throttling() const override { return own_control_group().throttling(); }
  Cpus allowed_cpus() const override { return allowed_cpus_; }
  int current_cpu() const override { return ::sched_getcpu(); }
  void set_affinity(Cpus const& cpus) override { host::set_affinity(cpus); }
  int memory_node_of(int cpu) const override { return host::memory_node_of(cpu); }
  CpuPlace place_of(int cpu) const override { return host::place_of(cpu); }

 private:
  Spawner const& shared_spawner() {
    std::scoped_lock const lock(mutex_);
    return spawner_ ? *spawner_ : spawner_.emplace();
  }

  Cpus allowed_cpus_ = host::allowed_cpus();
  std::mutex mutex_;
  OutputSink on_output_;
  std::stop_token stop_;
  std::optional<double> cpu_quota_ = own_control_group().cpu_quota();
  // Created with the first worker, as some commands need no worker.
  std::optional<Spawner> spawner_;
};

}  // namespace

std::unique_ptr<Runner> make_process_runner(OutputSink on_output, std::stop_token stop) {
  return std::make_unique<ProcessRunner>(std::move(on_output), std::move(stop));
}

}  // namespace benchdock::host
