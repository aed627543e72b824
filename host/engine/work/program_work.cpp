// A program's benchmark, which runs in a child of its worker.
#include "engine/work/program_work.hpp"

#include <benchdock/abi_programs.h>

#include "builds/binaries.hpp"
#include "engine/work/short_times.hpp"
#include "engine/work/work.hpp"
#include "support/digest.hpp"

namespace benchdock::host {
namespace {

/// The most benchmarks that one start of a program is asked to run.
constexpr std::size_t max_benchmarks_in_a_start = 100;

/// The user has no descriptor for the report.
void report_to_stdout(std::string& text) {
  constexpr std::string_view report = BD_REPORT_FILE;
  if (text.ends_with(report))
    text.replace(text.size() - report.size(), report.size(), "/dev/stdout");
}

class ProgramWork final : public Work {
 public:
  /// In a long run, a program first searches for its count, which takes up to as long again.
  Abilities abilities() const override {
    return {.kind = WorkKind::program,
            .long_run_cost = 2,
            .may_share_machine = true,
            .runs_in_worker = false};
  }

  Task task(Subject const& subject, WorkerSetup const& setup,
            Occasion const& occasion) const override {
    auto const& plugin = subject.plugin();
    auto task = listing_task_for(plugin, occasion.limits);
    task.program.path = setup.in_layout(plugin.path);
    task.listing.start_seconds = plugin.listing.start_seconds;
    task.counts_allocations = occasion.kind == RunKind::counting;
    task.needs_own_start = task.counts_allocations || occasion.reads_peak_memory;
    for (auto const index : subject.launcher.benchmarks_from(
             subject.instance, task.needs_own_start ? 1 : max_benchmarks_in_a_start))
      task.listing.benchmarks.push_back(plugin.listing.benchmarks.at(index));
    task.iterations = subject.settings.iterations;
    task.runs_one_loop = occasion.kind == RunKind::long_run;
    task.is_profiled = occasion.is_profiled;
    task.observed = occasion.observed;
    return task;
  }

  std::unique_ptr<Pacer> pacer(Settings const& /*settings*/, Samples& samples) const override {
    return child_pacer(samples, true);
  }

  std::vector<LoadedFile> files(PluginInfo const& plugin, WorkerSetup const& /*setup*/,
                                std::vector<LoadedFile> /*loaded*/) const override {
    std::vector files{identify(plugin.path)};
    for (auto const& library : plugin.libraries) files.push_back(identify(library.path));
    return files;
  }

  std::vector<Path> code_files(Subject const& subject) const override {
    return {subject.plugin().path};
  }

  void warn_of_doubts(Subject const& subject, Samples& samples) const override {
    if (subject.settings.cold_cache) samples.warn_once("`cold_cache` has no effect on a program");
    if (auto const& observed = samples.worker_result.observed; observed.longest_setup_seconds > 1) {
      samples.warn_once(
          observed.climbs_through_setups
              ? "its set-up is slow, and the program repeats it until it has found a count of "
                "iterations; keep what it makes in a static variable"
              : "its set-up is slow, and is paid at each start of the program");
    }
    warn_of_short_time(samples, subject.launcher.runner());
  }

  Reproduction reproduction(Subject const& subject, Samples const& samples) const override {
    auto const& side = subject.launcher.setup(subject.instance);
    auto const& folder = subject.plugin().program.value().directory;
    Reproduction again{.variables = environment_for(side, subject.settings),
                       .folder = folder.empty() ? side.folder : folder,
                       .command = samples.worker_result.command};
    // The layout that was run is gone.
    again.command.resize(std::max<std::size_t>(again.command.size(), 1));
    again.command[0] = subject.plugin().path;
    std::ranges::for_each(again.command, report_to_stdout);
    for (auto const& [name, value] : samples.worker_result.variables)
      report_to_stdout(again.variables[name] = value);
    return again;
  }
};

}  // namespace

LoadedFile identify(Path const& file) {
  auto const id = build_id_of(file);
  return {file, id.empty() ? Digest().add(read_if_present(file)).hex() : id};
}

ProgramTask listing_task_for(PluginInfo const& plugin, Limits const& limits) {
  return {.program = plugin.program.value(),
          .clock_agent = install_prefix() / "lib/benchdock/clock_agent.so",
          .limits = limits};
}

Work const& program_work() {
  static ProgramWork const work;
  return work;
}

}  // namespace benchdock::host
