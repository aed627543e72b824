// Programs and commands that take no real time, for the worker's own state machines to measure.
#pragma once

#include <map>
#include <random>

#include "worker/children/command_runner.hpp"
#include "worker/children/program_run.hpp"

namespace benchdock::host {

/// A program that behaves as one of Google Benchmark does. Its benchmarks differ only in cost.
struct SimulatedProgram {
  Named<double> costs_ns{{"only", 1e4}};
  double process_deviation = 0.002;
  Seconds start{0.002};
  Seconds setup{};         // before each repetition
  int trials = 0;          // how often the set-up is repeated in the search for a count
  double sleep_share = 0;  // of an iteration
  bool has_helper = false;
  Seconds exit_time{0.001};
  int exit_code = 0;
  Contacts contacts;
  bool has_agent = true;
  bool hides_timer = false;
  bool fails_if_stopped = false;
  bool writes_fixed_file = false;  // it then fails if another such program is alive
};

struct SimulatedCommand {
  double cost_ns = 1e6;
  int exit_code = 0;
  bool is_threaded = false;
  bool leaves_process = false;
  std::string output;
};

/// What the children of one simulated machine share.
struct ChildWorld {
  Clock::time_point& now;
  std::mt19937_64& random;
  std::map<Path, SimulatedProgram> programs;
  std::map<std::string, SimulatedCommand> commands;  // by their first word
  bool shows_sleep = true;                           // see ChildState

  int program_starts = 0;
  int file_users = 0;
  Cpus timed_on;  // -1 stands for all CPUs
  std::vector<std::string> commands_run;

  void pass(Seconds time) const { now += std::chrono::duration_cast<Clock::duration>(time); }
};

std::unique_ptr<ProgramHost> simulated_program_host(ChildWorld& world);
std::unique_ptr<CommandRunner> simulated_command_runner(ChildWorld& world);

}  // namespace benchdock::host
