// Calls a harness's steps, and serves the C functions of bd_programs during them.
#include "worker/children/harness.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>

#include "support/escape.hpp"
#include "support/json.hpp"
#include "worker/children/program_process.hpp"
#include "worker/runtime/failure.hpp"
#include "worker/runtime/registration.hpp"
#include "worker/runtime/registry.hpp"

/// The object behind the ABI's handle, which collects what one callback gives.
struct bd_program {
  benchdock::host::ProgramTask const* task = nullptr;  // set only while listing
  benchdock::host::Listing listing;
  std::string output;  // this and the next two are the latest capture
  std::string report_text;
  std::string failure;

  std::vector<std::string> arguments;
  benchdock::host::Environment variables;

  benchdock::host::Report report;
  std::vector<benchdock::host::Figure> figures;
};

namespace benchdock::host {
namespace {

using namespace std::chrono_literals;

bd_harness const& harness_of(Program const& program) {
  auto const& harness = registry().load(program.harness).harness;
  if (!harness) raise_error("the plugin " + program.harness + " has marks, but sets no harness");
  return *harness;
}

ProgramTask const& listing_task(bd_program const& program) {
  if (program.task == nullptr) raise_error("the harness called a function that is only for `list`");
  return *program.task;
}

/// Lets the program run to its end. Returns why it had to be ended, or an empty string.
std::string run_to_end(ProgramProcess& process, ProgramTask const& task, double& start_seconds) {
  auto const began = Clock::now();
  auto news = began;
  std::string cause;
  auto const note_start = [&] {
    auto const taken = Seconds(Clock::now() - began).count();
    start_seconds = start_seconds > 0 ? std::min(start_seconds, taken) : taken;
  };
  while (!process.exit()) {
    if (process.run_for(2ms)) {
      news = Clock::now();
      note_start();
    }
    auto const phase = process.report().empty() ? Phase::setting_up : Phase::measuring;
    // SIGTERM comes first, as a library may answer it by reporting where the program was.
    if (!cause.empty()) {
      if (Clock::now() - news > 1s) process.signal(SIGKILL);
    } else if (auto const breach = find_breach(task.limits, phase, Clock::now() - news)) {
      process.signal(SIGTERM);
      news = Clock::now();
      cause = breach->cause;
    }
  }
  process.run_for(0s);
  note_start();
  return cause;
}

void capture(bd_program& program, std::span<char const* const> arguments, bd_capture& captured) {
  constexpr std::int64_t max_output_bytes = 64 << 20;
  auto const& task = listing_task(program);
  ProgramProcess process(task, {arguments.begin(), arguments.end()}, program.variables,
                         harness_of(task.program).flags & BD_HARNESS_PROBES_CLOCK, allowed_cpus());
  program.failure = run_to_end(process, task, program.listing.start_seconds);
  if (auto const exit = process.exit().value(); program.failure.empty() && !exit.is_success() &&
                                                (exit.by_signal || !task.program.ignores_failure))
    program.failure = (exit.by_signal ? "it was " : "it ") + describe_exit(exit);
  if (auto const words = process.last_words(); !program.failure.empty() && !words.empty())
    program.failure += ", after it printed:\n" + words;
  program.output = process.output().read(0, std::min(process.output().size(), max_output_bytes));
  program.report_text = process.report();
  captured.output = program.output.c_str();
  captured.report = program.report_text.c_str();
  captured.failure = program.failure.c_str();
}

bool contains(ProgramTask const& task, std::string_view library, std::string_view text) {
  auto const has_it = [&](Path const& file) {
    return read_file(file).find(text) != std::string::npos;
  };
  for (Path const file : task.libraries) {
    if (!library.empty() && file.filename().string().starts_with(library) && has_it(file))
      return true;
  }
  return has_it(task.program.path);
}

Benchmark read_benchmark(bd_benchmark const* definition) {
  auto const given = read_definition(definition, "bd_benchmark");
  Benchmark benchmark{.name = or_empty(given.name),
                      .case_name = checked_case_name(given.case_name),
                      .threads = std::max<std::int64_t>(given.threads, 1),
                      .flags = given.flags,
                      .note = or_empty(given.note)};
  for (std::size_t i = 0; i < given.param_count; ++i)
    benchmark.params.emplace_back(plain_name(given.param_names[i], "parameter"),
                                  given.param_values[i]);
  return benchmark;
}

ReportedSample read_sample(bd_sample const* definition) {
  auto const given = read_definition(definition, "bd_sample");
  if (given.time_ns < 0 || given.iterations <= 0 ||
      !std::isfinite(given.time_ns * given.iterations))
    raise_error(fmt::format("it reported {} ns for each of {} iterations", given.time_ns,
                            given.iterations));
  auto const if_known = [](double value) {
    return value >= 0 && std::isfinite(value) ? std::optional(value) : std::nullopt;
  };
  ReportedSample sample{given.clock == BD_CLOCK_MANUAL ? ClockKind::manual : ClockKind::wall,
                        given.iterations,
                        given.time_ns,
                        if_known(given.cpu_ns),
                        if_known(given.items),
                        if_known(given.bytes)};
  sample.threads = given.threads;
  for (std::size_t i = 0; i < given.counter_count; ++i)
    set_named(sample.counters, or_empty(given.counter_names[i]), given.counter_values[i]);
  return sample;
}

Figure read_figure(bd_figure const* definition) {
  auto const given = read_definition(definition, "bd_figure");
  auto const if_known = [](double value) {
    return value >= 0 ? std::optional(value) : std::nullopt;
  };
  Figure figure{
      .name = or_empty(given.name),
      .namesakes = given.namesakes,
      .metric = {or_empty(given.metric), or_empty(given.unit),
                 given.better == BD_BETTER_HIGHER ? Better::higher : Better::lower, given.step},
      .value = given.value,
      .items = if_known(given.items),
      .bytes = if_known(given.bytes),
      .failure = printable(or_empty(given.failure))};
  if (figure.metric.name.empty() && figure.failure.empty() &&
      (figure.name.empty() || !(given.value > 0) || !std::isfinite(given.value)))
    raise_error(fmt::format("the harness gave {} ns for {}", given.value, in_quotes(figure.name)));
  return figure;
}

/// Calls `step` with the benchmark at that index, unless it is one that the run does not cover.
template <class Step>
bd_status with_benchmark(bd_program* program, std::int64_t index, Step const& step) {
  return guarded([&] {
    if (index >= std::ssize(program->report.benchmarks))
      raise_error("the harness reported a benchmark that the run does not have");
    if (index >= 0) step(program->report.benchmarks[index]);
  });
}

/// Calls `step` with a bd_run for the task's benchmarks.
template <class Step>
void with_run(ProgramTask const& task, RunLength const& length, Step const& step) {
  std::vector<bd_benchmark> benchmarks;
  std::vector<bd_benchmark const*> pointers;
  benchmarks.reserve(task.listing.benchmarks.size());
  pointers.reserve(task.listing.benchmarks.size());
  for (auto const& of : task.listing.benchmarks) {
    pointers.push_back(&benchmarks.emplace_back(bd_benchmark{.size = sizeof(bd_benchmark),
                                                             .name = of.name.c_str(),
                                                             .case_name = of.case_name.c_str(),
                                                             .threads = of.threads,
                                                             .flags = of.flags,
                                                             .note = of.note.c_str()}));
  }
  bd_run const run{
      sizeof run,          pointers.data(),   pointers.size(),           length.repetitions,
      length.time.count(), length.iterations, task.listing.start_seconds};
  require_ok(step(harness_of(task.program), &run));
}

class RealProgramHost final : public ProgramHost {
 public:
  Clock::time_point now() const override { return Clock::now(); }
  Cpus allowed_cpus() const override { return host::allowed_cpus(); }
  std::uint32_t harness_flags(Program const& program) const override {
    return harness_of(program).flags;
  }

  ProgramRun start(ProgramTask task, RunLength const& length, Cpus const& cpus) override {
    bd_program program;
    std::size_t covered = 1;
    with_run(task, length, [&](bd_harness const& harness, bd_run const* run) {
      return harness.start(harness.user, &program, run, &covered);
    });
    covered = std::clamp<std::size_t>(covered, 1, task.listing.benchmarks.size());
    task.listing.benchmarks.resize(covered);
    auto process = std::make_unique<ProgramProcess>(task, program.arguments, program.variables,
                                                    harness_flags(task.program), cpus);
    auto command = process->command();
    return {std::move(task),
            length,
            std::move(process),
            std::move(command),
            std::move(program.variables),
            {.benchmarks = std::vector<ReportedBenchmark>(covered)}};
  }

  Report read_report(ProgramRun const& run) override {
    bd_program program;
    program.report.benchmarks.resize(run.task.listing.benchmarks.size());
    with_run(run.task, run.length, [&](bd_harness const& harness, bd_run const* asked) {
      return harness.read(harness.user, &program, asked, run.child->report().c_str());
    });
    return std::move(program.report);
  }
};

}  // namespace

ProgramHost& real_program_host() {
  static RealProgramHost host;
  return host;
}

std::vector<Figure> read_printout(Program const& of, std::int32_t purpose, char const* output_file,
                                  char const* errors_file) {
  bd_program program;
  auto const& harness = harness_of(of);
  auto const rules = dump(encode(of.figures));
  bd_printout const printout{sizeof printout, purpose, rules.c_str(), output_file, errors_file};
  require_ok(harness.read_printout(harness.user, &program, &printout));
  return std::move(program.figures);
}

Listing list_program(ProgramTask const& task) {
  bd_program program{.task = &task};
  auto const& harness = harness_of(task.program);
  if (harness.read_printout != nullptr) {
    read_printout(task.program, BD_PRINTOUT_NONE, nullptr, nullptr);
    return {.is_printed = true};
  }
  if (!task.program.figures.empty())
    raise_error("the harness " + task.program.harness + " does not read `figures`");
  require_ok(harness.list(harness.user, &program));
  return std::move(program.listing);
}

bd_programs const& programs_table() {
  static constexpr bd_programs table{
      .size = sizeof(bd_programs),
      .set_harness =
          [](bd_plugin* plugin, bd_harness const* definition) {
            return guarded([&] {
              auto const given = read_definition(definition, "bd_harness");
              if (!given.read_printout && (!given.list || !given.start || !given.read))
                raise_error("the harness lacks a function");
              plugin->harness = given;
            });
          },
      .capture =
          [](bd_program* program, char const* const* arguments, std::size_t count,
             bd_capture* captured) {
            return guarded([&] { capture(*program, {arguments, count}, *captured); });
          },
      .contains =
          [](bd_program* program, char const* library, char const* text) {
            std::int32_t found = 0;
            guarded([&] {
              found = contains(listing_task(*program), or_empty(library), or_empty(text)) ? 1 : 0;
            });
            return found;
          },
      .add_benchmark =
          [](bd_program* program, bd_benchmark const* benchmark) {
            return guarded(
                [&] { program->listing.benchmarks.push_back(read_benchmark(benchmark)); });
          },
      .add_argument =
          [](bd_program* program, char const* argument) {
            return guarded([&] { program->arguments.emplace_back(or_empty(argument)); });
          },
      .set_variable =
          [](bd_program* program, char const* name, char const* value) {
            return guarded([&] { program->variables[or_empty(name)] = or_empty(value); });
          },
      .reach = [](bd_program* program,
                  std::int64_t index) { return guarded([&] { program->report.reached = index; }); },
      .add_sample =
          [](bd_program* program, std::int64_t index, bd_sample const* sample) {
            return with_benchmark(program, index, [&](ReportedBenchmark& benchmark) {
              benchmark.samples.push_back(read_sample(sample));
            });
          },
      .finish =
          [](bd_program* program, std::int64_t index, bd_status status, char const* message) {
            return with_benchmark(program, index, [&](ReportedBenchmark& benchmark) {
              benchmark.status = status;
              benchmark.message = or_empty(message);
            });
          },
      .add_figure =
          [](bd_program* program, bd_figure const* figure) {
            return guarded([&] { program->figures.push_back(read_figure(figure)); });
          }};
  return table;
}

}  // namespace benchdock::host
