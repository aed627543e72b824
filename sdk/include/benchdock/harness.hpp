// The C++ face of the programs extension, for a plugin that runs another library's executables.
// abi_programs.h says what each function and field means.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "abi_programs.h"
#include "error.hpp"

#pragma GCC visibility push(hidden)

namespace benchdock::harness {

struct Benchmark {
  std::string name = {};
  std::string case_name = {};
  std::vector<std::string> param_names = {};
  std::vector<std::int64_t> param_values = {};
  std::int64_t threads = 1;
  std::uint32_t flags = 0;
  std::string note = {};
};

struct Sample {
  double iterations = 0;
  double time_ns = 0;
  double cpu_ns = -1;
  double items = -1;
  double bytes = -1;
  std::int32_t clock = BD_CLOCK_WALL;
  std::map<std::string, double> counters = {};
  std::int64_t threads = 0;
};

struct Figure {
  std::string name = {};
  std::int64_t namesakes = 0;
  std::string metric = {};
  double value = 0;
  double step = 0;
  double items = -1;
  double bytes = -1;
  std::string unit = {};
  std::int32_t better = BD_BETTER_LOWER;
  std::string failure = {};
};

struct Capture {
  std::string output;
  std::string report;
  std::string failure;
};

class Program {
 public:
  explicit Program(bd_program* raw) : raw_(raw) {}

  Capture capture(std::vector<std::string> const& arguments) {
    bd_capture captured{sizeof captured, "", "", ""};
    detail::succeeded(
        table().capture(raw_, pointers_to(arguments).data(), arguments.size(), &captured));
    return {captured.output, captured.report, captured.failure};
  }
  bool contains(char const* library, char const* text) {
    return table().contains(raw_, library, text) != 0;
  }
  void add_benchmark(Benchmark const& given) {
    auto const names = pointers_to(given.param_names);
    bd_benchmark const benchmark{
        sizeof benchmark,          given.name.c_str(), given.case_name.c_str(), names.data(),
        given.param_values.data(), names.size(),       given.threads,           given.flags,
        given.note.c_str()};
    detail::succeeded(table().add_benchmark(raw_, &benchmark));
  }

  void add_argument(std::string const& argument) {
    detail::succeeded(table().add_argument(raw_, argument.c_str()));
  }
  void set_variable(char const* name, char const* value) {
    detail::succeeded(table().set_variable(raw_, name, value));
  }

  void reach(std::int64_t index) { detail::succeeded(table().reach(raw_, index)); }
  void add_sample(std::int64_t index, Sample const& given) {
    std::vector<char const*> names;
    std::vector<double> values;
    for (auto const& [name, value] : given.counters) {
      names.push_back(name.c_str());
      values.push_back(value);
    }
    bd_sample const sample{sizeof sample, given.clock,  given.iterations, given.time_ns,
                           given.cpu_ns,  given.items,  given.bytes,      names.data(),
                           values.data(), names.size(), given.threads};
    detail::succeeded(table().add_sample(raw_, index, &sample));
  }
  void finish(std::int64_t index, bd_status status = BD_OK, std::string const& message = {}) {
    detail::succeeded(table().finish(raw_, index, status, message.c_str()));
  }

  void add_figure(Figure const& given) {
    bd_figure const figure{sizeof figure,        given.name.c_str(),   given.namesakes,
                           given.metric.c_str(), given.value,          given.step,
                           given.items,          given.bytes,          given.unit.c_str(),
                           given.better,         given.failure.c_str()};
    detail::succeeded(table().add_figure(raw_, &figure));
  }

  static bd_programs const& table() {
    auto const* const found = detail::host->get_extension(BD_PROGRAMS_ID);
    if (found == nullptr) throw Error(BD_ERROR, "this benchdock is too old to run programs");
    return *static_cast<bd_programs const*>(found);
  }

 private:
  static std::vector<char const*> pointers_to(std::vector<std::string> const& texts) {
    std::vector<char const*> pointers;
    pointers.reserve(texts.size());
    for (auto const& text : texts) pointers.push_back(text.c_str());
    return pointers;
  }

  bd_program* raw_;
};

/// The three steps of a harness. `start` returns how many of the run's benchmarks it covers.
struct Harness {
  std::uint32_t flags;
  void (*list)(Program program);
  std::size_t (*start)(Program program, bd_run const& run);
  void (*read)(Program program, bd_run const& run, std::string_view report);
};

/// The body of a harness plugin's benchdock_plugin_entry.
inline bd_status enter(bd_host const* host, bd_plugin* plugin, Harness const& given) {
  static Harness const steps = given;
  detail::host = host;
  bd_harness const harness{
      sizeof harness,
      steps.flags,
      [](void*, bd_program* raw) { return detail::guard([&] { steps.list(Program(raw)); }); },
      [](void*, bd_program* raw, bd_run const* run, std::size_t* covered) {
        return detail::guard([&] { *covered = steps.start(Program(raw), *run); });
      },
      [](void*, bd_program* raw, bd_run const* run, char const* report) {
        return detail::guard([&] { steps.read(Program(raw), *run, report); });
      },
      nullptr,
      nullptr};
  return detail::guard([&] { detail::succeeded(Program::table().set_harness(plugin, &harness)); });
}

/// Likewise, for a harness that only reads what its programs print.
inline bd_status enter_reader(bd_host const* host, bd_plugin* plugin,
                              void (*given)(Program program, bd_printout const& printout)) {
  static auto const read = given;
  detail::host = host;
  bd_harness harness{};
  harness.size = sizeof harness;
  harness.read_printout = [](void*, bd_program* raw, bd_printout const* printout) {
    return detail::guard([&] { read(Program(raw), *printout); });
  };
  return detail::guard([&] { detail::succeeded(Program::table().set_harness(plugin, &harness)); });
}

}  // namespace benchdock::harness

#pragma GCC visibility pop
