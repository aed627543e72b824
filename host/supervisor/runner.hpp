// A Runner supplies all that a run needs from the machine: workers, time, randomness, CPUs and
// memory. The engine uses only this interface, so tests can run it on a simulated machine.
#pragma once

#include <memory>

#include "supervisor/worker.hpp"
#include "support/control_group.hpp"
#include "support/machine.hpp"
#include "support/process.hpp"

namespace benchdock::host {

/// The overhead of measuring on this machine. A time close to either cost says little about a case.
struct TimerCosts {
  double empty_loop_ns = 0;
  double clock_read_ns = 0;
};

struct MachineLoad {
  long other_tasks = 0;  // other programs' tasks that are running or waiting for a CPU
  long cpus = 1;

  bool is_busy() const { return 2 * other_tasks >= cpus; }
};

/// Returns a warning if other programs are using much of the machine, and otherwise nothing.
std::optional<std::string> busy_machine_warning(MachineLoad const& load);

/// Returns a warning if the CPU quota ran out often, and otherwise nothing.
std::optional<std::string> throttling_warning(Throttling const& counts);

/// A worker with this variable gets a tracer, which writes to the file that the variable names.
inline constexpr char const* trace_variable = "BENCHDOCK_TRACE";

/// Several threads may call a runner at once.
class Runner {
 public:
  virtual ~Runner() = default;

  /// Starts a worker, with `variables` added to its environment. `find_plugin` is called whenever
  /// the worker needs a plugin's file. The runner must outlive the worker.
  /// `program` takes the place of benchdock-worker, unless it is empty.
  virtual std::unique_ptr<Worker> start_worker(Path const& program, Environment const& variables,
                                               FindPlugin find_plugin) = 0;

  /// Returns whether its workers are real processes, and heed trace_variable.
  virtual bool has_processes() const = 0;

  virtual Clock::time_point now() const = 0;

  /// Returns a new seed for the random choices of a measurement, such as the order of turns.
  virtual std::uint64_t draw_seed() = 0;

  /// Returns a Context without plugins. The default label is the git commit of the current folder.
  virtual Context describe_machine(std::optional<std::string> const& label) const = 0;
  virtual MachineLoad load() const = 0;
  virtual TimerCosts timer_costs() const = 0;
  virtual std::int64_t available_memory() const = 0;
  virtual std::optional<double> cpu_quota() const = 0;
  virtual Throttling throttling() const = 0;

  /// Returns the CPUs that the run may use, whichever its threads are pinned to.
  virtual Cpus allowed_cpus() const = 0;

  /// These two functions apply to the calling thread.
  virtual int current_cpu() const = 0;
  virtual void set_affinity(Cpus const& cpus) = 0;

  /// Returns the CPU's NUMA node, or -1 if that is unknown or the machine has only one node.
  virtual int memory_node_of(int cpu) const = 0;
  virtual CpuPlace place_of(int cpu) const = 0;
};

}  // namespace benchdock::host
