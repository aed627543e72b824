// Describes a program and its benchmarks.
#pragma once

#include "model/value_files.hpp"

namespace benchdock::host {

/// One item of a declaration's `figures`: its keys with their text, and its "place" in the file.
using FigureRule = Named<std::string>;

/// Returns the rule's keys and their text, which stay the same wherever in a file it stands.
inline std::vector<std::string> words_of(FigureRule const& rule) {
  std::vector<std::string> words;
  for (auto const& [key, text] : rule) {
    if (key != "place") words.insert(words.end(), {key, text});
  }
  return words;
}

/// In the arguments of a program that prints its figures, {scratch} is a fresh folder.
inline constexpr char const* scratch_placeholder = "scratch";

/// An executable that has benchmarks of its own, and how to start it.
struct Program {
  Path path;
  std::string harness;  // the name of the plugin that understands it
  Path harness_file;
  std::vector<std::string> arguments;
  Path directory;                // where it starts; if empty, where its worker does
  bool ignores_failure = false;  // its exit code does not count
  bool is_named = true;          // by the user, and not only found among a side's files

  // These are for a program that prints its figures.
  std::vector<FigureRule> figures;
  Named<std::vector<Scalar>> params;  // for each {NAME} in the arguments
  Named<ValueFiles> files;
  Named<std::string> variables;
};

/// One benchmark of a program, as bd_benchmark describes it.
struct Benchmark {
  std::string name;
  std::string case_name;  // without the program's name
  Params params;
  std::int64_t threads = 1;
  std::uint32_t flags = 0;
  std::string note;
  std::vector<std::string> metrics;  // that were printed for it when it was listed; "" is its time
};

struct Listing {
  std::vector<Benchmark> benchmarks;
  double start_seconds = 0;
  bool is_printed = false;  // the program is run whole, and its harness reads what it prints
};

void fields(Program& value, auto&& field) {
  field("path", value.path);
  field("harness", value.harness);
  field("arguments", value.arguments);
  field("directory", value.directory);
  field("ignores_failure", value.ignores_failure);
  field("figures", value.figures);
  field("variables", value.variables);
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
  field("is_printed", value.is_printed);
}

}  // namespace benchdock::host
