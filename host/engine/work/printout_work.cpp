// A case that a program prints. Its worker runs the whole program once, and knows nothing of the
// case. engine/measure/shared_runs.hpp hands that run to the other cases.
#include "engine/work/printout_work.hpp"

#include <fmt/format.h>

#include "engine/work/work.hpp"
#include "stats/stalls.hpp"

namespace benchdock::host {
namespace {

class PrintoutWork final : public Work {
 public:
  /// As with a command, each run starts afresh, and may start any number of processes.
  Abilities abilities() const override {
    return {.kind = WorkKind::printout,
            .long_run_cost = 0,
            .may_share_machine = false,
            .runs_in_worker = false};
  }

  Task task(Subject const& subject, WorkerSetup const& setup,
            Occasion const& occasion) const override {
    PrintoutTask task{
        .program = subject.plugin().program.value(),
        .params = with_files(subject.instance.params, subject.plugin().program.value().files),
        .is_profiled = occasion.is_profiled,
        .counts_allocations = occasion.kind == RunKind::counting};
    task.program.path = setup.in_layout(task.program.path);
    return task;
  }

  std::unique_ptr<Pacer> pacer(Settings const& /*settings*/, Samples& samples) const override {
    return child_pacer(samples, false);
  }

  void record(Instance const& instance, PluginInfo const& plugin, JobResult done,
              bool was_suspended, Samples& samples) const override {
    auto printout = std::move(done.printout).value_or(Printout{});
    // The program's own clock has gone on meanwhile.
    if (was_suspended) printout.elapsed_ns = 0;
    add_part_of(std::make_shared<PrintingRun>(std::move(done.worker_result), std::move(printout)),
                instance, plugin, samples);
  }

  std::vector<LoadedFile> files(PluginInfo const& plugin, WorkerSetup const& setup,
                                std::vector<LoadedFile> loaded) const override {
    auto files = program_work().files(plugin, setup, std::move(loaded));
    // A program from outside may be an interpreter, which is given a script of the revision's.
    auto const is_there = [&](std::string const& word) { return is_file(setup.folder / word); };
    if (!setup.folder.empty() && std::ranges::any_of(plugin.program.value().arguments, is_there))
      files.push_back({setup.folder});
    return files;
  }

  std::vector<Path> code_files(Subject const& subject) const override {
    return program_work().code_files(subject);
  }

  void warn_of_doubts(Subject const& subject, Samples& samples) const override {
    auto const& settings = subject.settings;
    for (auto const& [is_set, name] : {std::pair{settings.cold_cache, "cold_cache"},
                                       {settings.iterations.has_value(), "iterations"},
                                       {settings.warmup.has_value(), "warmup"}}) {
      if (is_set)
        samples.warn_once(
            fmt::format("`{}` has no effect on a program that prints its figures", name));
    }
  }

  Reproduction reproduction(Subject const& subject, Samples const& samples) const override {
    return program_work().reproduction(subject, samples);
  }
};

}  // namespace

void add_part_of(std::shared_ptr<PrintingRun const> run, Instance const& instance,
                 PluginInfo const& plugin, Samples& samples) {
  auto [result, slice] = run->part_of(plugin.listing.benchmarks.at(instance.benchmark));
  samples.current.run = std::move(run);
  if (slice.iterations > 0) add_slice(samples, samples.current.round, {.count = 1}, slice, 0);
  samples.add_worker_result(std::move(result));
}

Work const& printout_work() {
  static PrintoutWork const work;
  return work;
}

}  // namespace benchdock::host
