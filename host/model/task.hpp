// Tells a worker what to run: a plugin's case, a program's benchmark, a whole program that prints
// its figures, or a command.
#pragma once

#include <variant>

#include "model/audit.hpp"
#include "model/command_case.hpp"
#include "model/limits.hpp"
#include "model/program.hpp"

namespace benchdock::host {

struct CaseTask {
  std::string case_name;
  Params params;
  std::string impl_plugin;
  std::int64_t seed = 0;
  std::string fixture_scope;  // tasks share fixtures only if they have the same
  int threads = 1;
  int device = 0;
  std::int64_t memory_limit = 0;  // in bytes; 0 means the machine's available memory
  std::string gpu_cache = "cold";
  bool cold_cache = false;
  bool runs_trials = true;    // whether this worker checks the implementation on its op's trials
  bool times_singly = false;  // whether it also times each iteration by itself
  bool counts_allocations = false;
  Purpose purpose = Purpose::measuring;
  std::int64_t check_seed = 0;     // for the trials
  std::optional<AuditTask> audit;  // set if the instance's implementation of an op is to be audited
  Path answers;  // a folder in which the workers of all implementations share the reference's
                 // answers
  /// The file of a collecting worker. If `rotates` is set, the timed calls go through its inputs.
  /// Otherwise the worker finds out whether they should.
  Path other_inputs;
  bool rotates = false;
  bool collects_hard_inputs = false;

  // The rest is for an examining or a venturing worker.
  bool has_integer_outputs = false;
  Path hard_inputs;        // the file of a collecting worker, if there is one
  Path examination_notes;  // a folder that all such workers of one variant share
};

/// What a worker has found out about a program's benchmark or a command. The instance's next worker
/// starts from it.
struct Observations {
  bool has_run = false;
  bool needs_all_cpus = false;  // it has other threads or processes
  std::string output_digest;
  /// For a command: the peak memory of its first run. It stands in where a later run's peak is too
  /// small to tell from its worker's.
  std::int64_t small_peak_bytes = 0;

  // The rest is about a program.
  bool needs_whole_turns = false;
  bool hides_timer = false;  // the clock agent does not see its timer start
  bool has_slow_exit = false;
  double iteration_ns = 0;
  double overshoot = 1;              // how many times as long as was asked for a repetition takes
  double first_iteration_ns = 0;     // set only if the first is slower than the rest
  double longest_setup_seconds = 0;  // this and the next two are for one start of the program
  double all_setups_seconds = 0;
  std::int64_t slow_setups = 0;
  bool climbs_through_setups = false;  // each start repeats a slow set-up to find a count
};

/// Lists a program, if `listing` is empty, or else runs the first benchmark there. The others are
/// those that are to be measured next.
struct ProgramTask {
  Program program;
  Listing listing;
  std::vector<std::string> libraries;
  Path clock_agent;  // the library to preload
  Limits limits;
  std::optional<std::int64_t> iterations;
  bool runs_one_loop = false;  // it spends all its time in one repetition
  bool is_profiled = false;
  bool counts_allocations = false;
  bool needs_own_start = false;  // it must not follow other benchmarks in one process
  Named<std::string> variables;  // besides those of its harness
  Observations observed;
};

/// Runs a program once, and has its harness read what it has printed.
struct PrintoutTask {
  Program program;
  Params params;
  bool is_listing = false;
  bool is_profiled = false;
  bool counts_allocations = false;
};

/// A command, with the untimed ones around it. Each is a program and its arguments.
struct CommandLines {
  std::vector<std::string> command;
  std::vector<std::string> prepare;  // this and the next may be empty
  std::vector<std::string> cleanup;
};

struct CommandTask {
  CommandLines own;
  std::optional<CommandLines> reference;  // the command whose output it must repeat
  Named<std::string> variables;
  Path input;
  Path directory;
  CommandOutlet outlet = CommandOutlet::pipe;
  Path output_file;  // for CommandOutlet::file
  bool uses_shell = false;
  bool ignores_failure = false;
  std::optional<std::int64_t> iterations;
  std::optional<std::int64_t> warmup;
  bool counts_allocations = false;
  Observations observed;
};

using Task = std::variant<CaseTask, ProgramTask, PrintoutTask, CommandTask>;

}  // namespace benchdock::host
