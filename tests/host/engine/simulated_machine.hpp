// A Runner with no processes and no clock, on which the engine can do whole runs in microseconds.
#pragma once

#include <map>
#include <mutex>
#include <random>
#include <thread>

#include "host/engine/simulated_children.hpp"
#include "supervisor/runner.hpp"

namespace benchdock::host {

/// How a case of a simulated plugin behaves in a worker.
struct SimulatedCase {
  double cost_ns = 1e6;          // of one iteration
  double process_deviation = 0;  // the relative standard deviation of the cost between workers
  double layout_deviation = 0;   // likewise between layouts, whose luck is new in each run
  double slice_deviation = 0;    // the relative standard deviation of the cost between slices
  Seconds setup{};
  double growth_ns = 0;        // what each iteration adds to the cost of the next
  int slow_worker_period = 0;  // one worker in this many takes ten times as long
  /// The status of worker number `fails_from_worker`, and of all later workers.
  Status status = Status::ok;
  int fails_from_worker = 1;
  /// The values of the parameter `way`, if any, each with a factor on the cost.
  Named<double> variants;
  double gpu_share = 0;  // of the one GPU; a worker that finds too little free is skipped
  bool is_threaded = false;
  double wait_factor = 0;  // its two threads wait for other programs this many times their cost
  double second_thread_share = 0.5;  // of the work, if they wait
  double rare_cost_ns = 0;           // is added to every twentieth slice
  Seconds flush_period{};            // a flush comes after this much work in a worker, and again
  double flush_share = 0;            // its cost, as a share of that work
  std::string flushing_variant;      // if it is set, no other variant flushes
  double slow_process_chance = 0;    // that a worker takes 2.5 times as long
  int suspect_workers = 0;           // in this many, a call on an unseen input seems 40% dearer
  std::size_t audited_calls = 3;     // in each worker that has any
  double learning_gain = 1;          // of a repeated input; if there is any, the inputs are rotated
  std::int64_t memory_bytes = 1 << 20;
};

struct SimulatedPlugin {
  std::string name;
  Named<SimulatedCase> cases;
  std::string build_id = "01";  // one byte
  std::size_t layouts = 1;
};

/// What the kernel would say of one CPU.
struct SimulatedCpu {
  CpuPlace place;
  int node = -1;
};

/// Where the timed slices of one case were run.
struct Whereabouts {
  Cpus cpus;  // -1 stands for a slice that was not pinned
  std::set<std::thread::id> threads;
};

/// Threads share its one clock, so lanes save no time on it.
class SimulatedMachine final : public Runner {
 public:
  explicit SimulatedMachine(std::uint64_t seed = 1) : random_(seed) {}

  /// Writes a file that has a plugin's note and no code, and simulates it whenever it is loaded.
  void install(Path const& file, SimulatedPlugin plugin);
  /// Likewise, writes a program for the harness of tests/host/fixtures/own_harness.cpp.
  void install(Path const& file, SimulatedProgram program);

  /// Returns the case name of each worker that has been started to measure, in order.
  std::vector<std::string> const& started() const { return started_; }
  int live_workers() const { return live_workers_; }

  /// Called before each measuring worker starts. It may throw, to simulate a fault of the machine.
  std::function<void()> before_worker;

  std::map<int, SimulatedCpu> cpus{{0, {{0}}}, {1, {{1}}}, {2, {{2}}}, {3, {{3}}}};
  std::map<std::string, Whereabouts> whereabouts;  // by case
  double jump_chance = 0;  // in each slice, of a jump between full speed and 1.7 times the cost
  std::optional<double> quota;
  Throttling throttled;
  int last_threads = 0;  // what the latest task was given
  ChildWorld children{now_, random_};

  std::unique_ptr<Worker> start_worker(Path const& program, Environment const& variables,
                                       FindPlugin find_plugin) override;
  bool has_processes() const override { return false; }
  Clock::time_point now() const override;
  std::uint64_t draw_seed() override;
  Context describe_machine(std::optional<std::string> const& label) const override {
    return {.date = "2000-01-01T00:00:00Z", .label = label.value_or(""), .host = "simulated"};
  }
  MachineLoad load() const override { return {.cpus = 4}; }
  TimerCosts timer_costs() const override { return {0.3, 30}; }
  std::int64_t available_memory() const override { return std::int64_t{1} << 34U; }
  std::optional<double> cpu_quota() const override { return quota; }
  Throttling throttling() const override { return throttled; }
  Cpus allowed_cpus() const override;
  int current_cpu() const override { return 0; }
  void set_affinity(Cpus const& /*cpus*/) override {}
  int memory_node_of(int cpu) const override { return cpus.at(cpu).node; }
  CpuPlace place_of(int cpu) const override { return cpus.at(cpu).place; }

 private:
  class SimulatedWorker;

  struct InstalledCase {
    SimulatedCase behaviour;
    int workers = 0;
  };

  struct Installed {
    PluginInfo info;
    std::map<std::string, InstalledCase> cases;
  };

  /// One layout of a plugin, as one run has unpacked it.
  struct Layout {
    Installed* plugin = nullptr;
    std::map<std::string, double> luck;  // by case
  };

  Layout& layout_at(Path const& file);

  mutable std::mutex mutex_;
  std::mt19937_64 random_;
  Clock::time_point now_;
  std::map<std::string, Installed> plugins_;  // by the bytes of their files
  std::map<Path, Layout> layouts_;
  std::vector<std::string> started_;
  int live_workers_ = 0;
  double gpu_used_ = 0;
  bool is_slowed_ = false;
};

}  // namespace benchdock::host
