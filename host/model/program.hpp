// Describes a program and its benchmarks.
#pragma once

#include "support/files.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

/// An executable that was written for another benchmark library, and how to start it.
struct Program {
  Path path;
  std::string harness;  // the name of the plugin that understands it
  Path harness_file;
  std::vector<std::string> arguments;
  Path directory;                // where it starts; if empty, where its worker does
  bool ignores_failure = false;  // its exit code does not count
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

void fields(Program& value, auto&& field) {
  field("path", value.path);
  field("harness", value.harness);
  field("arguments", value.arguments);
  field("directory", value.directory);
  field("ignores_failure", value.ignores_failure);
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

}  // namespace benchdock::host
