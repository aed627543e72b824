// Describes work that runs outside the worker: the benchmarks of a program, and plain commands.
#pragma once

#include <optional>

#include "support/files.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

/// An executable that was written for another benchmark library, and how to start it.
struct Program {
  Path path;
  std::string harness;  // the name of the plugin that understands it
  Path harness_file;
  std::vector<std::string> arguments;
  Path directory;  // where it starts; if empty, where its worker does
};

/// One benchmark of a program, as bd_benchmark describes it.
struct Benchmark {
  std::string name;
  std::string case_name;  // without the program's name
  Named<std::int64_t> params;
  std::int64_t threads = 1;
  std::uint32_t flags = 0;
  std::string note;
};

struct Listing {
  std::vector<Benchmark> benchmarks;
  double start_seconds = 0;
};

/// Tells a worker to list a program, if `listing` is empty, or else to run the first benchmark
/// there. The others are those that come next.
struct ProgramTask {
  Program program;
  Listing listing;
  std::vector<std::string> libraries;
  Path clock_agent;  // the library to preload
};

/// Tells a worker which command to time. Each command is a program and its arguments.
struct CommandTask {
  std::vector<std::string> command;
  std::vector<std::string> prepare;  // this and the next three may be empty
  std::vector<std::string> cleanup;
  std::vector<std::string> reference;  // the command whose output it must repeat
  std::vector<std::string> reference_prepare;
  std::vector<std::string> reference_cleanup;
  Named<std::string> variables;
  Path input;
  Path directory;
  bool uses_shell = false;
  bool keeps_output = false;
  bool ignores_failure = false;
};

/// What a worker has found out about a program's benchmark or a command. The instance's next worker
/// starts from it.
struct Observations {
  bool has_run = false;
  bool needs_whole_turns = false;
  bool is_threaded = false;
  double iteration_ns = 0;
  double overshoot = 1;              // how many times as long as was asked for a repetition takes
  double first_iteration_ns = 0;     // set only if the first is slower than the rest
  double longest_setup_seconds = 0;  // this and the next two are for one start of the program
  double all_setups_seconds = 0;
  std::int64_t slow_setups = 0;
  bool climbs_through_setups = false;  // each start repeats a slow set-up to find a count
  std::string output_digest;
};

void fields(Program& value, auto&& field) {
  field("path", value.path);
  field("harness", value.harness);
  field("arguments", value.arguments);
  field("directory", value.directory);
}

void fields(Benchmark& value, auto&& field) {
  field("name", value.name);
  field("case", value.case_name);
  field("params", value.params);
  field("threads", value.threads);
  field("flags", value.flags);
  field("note", value.note);
}

void fields(Listing& value, auto&& field) {
  field("benchmarks", value.benchmarks);
  field("start_seconds", value.start_seconds);
}

void fields(ProgramTask& value, auto&& field) {
  field("program", value.program);
  field("listing", value.listing);
  field("libraries", value.libraries);
  field("clock_agent", value.clock_agent);
}

void fields(CommandTask& value, auto&& field) {
  field("command", value.command);
  field("prepare", value.prepare);
  field("cleanup", value.cleanup);
  field("reference", value.reference);
  field("reference_prepare", value.reference_prepare);
  field("reference_cleanup", value.reference_cleanup);
  field("variables", value.variables);
  field("input", value.input);
  field("directory", value.directory);
  field("uses_shell", value.uses_shell);
  field("keeps_output", value.keeps_output);
  field("ignores_failure", value.ignores_failure);
}

void fields(Observations& value, auto&& field) {
  field("has_run", value.has_run);
  field("needs_whole_turns", value.needs_whole_turns);
  field("is_threaded", value.is_threaded);
  field("iteration_ns", value.iteration_ns);
  field("overshoot", value.overshoot);
  field("first_iteration_ns", value.first_iteration_ns);
  field("longest_setup_seconds", value.longest_setup_seconds);
  field("all_setups_seconds", value.all_setups_seconds);
  field("slow_setups", value.slow_setups);
  field("climbs_through_setups", value.climbs_through_setups);
  field("output_digest", value.output_digest);
}

}  // namespace benchdock::host
