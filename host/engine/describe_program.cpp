// The dynamic loader says which libraries an executable would get, without running any of its code.
#include "engine/describe_program.hpp"

#include <fmt/format.h>

#include "engine/printed_cases.hpp"
#include "engine/work/program_work.hpp"
#include "planning/command_cases.hpp"
#include "support/digest.hpp"
#include "support/elf.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

void add_file(Path const& path, std::vector<LoadedFile>& files) {
  if (std::ranges::count(files, path.string(), &LoadedFile::path) == 0)
    files.push_back(identify(path));
}

void add_libraries_of(Path const& executable, Environment const& variables,
                      std::vector<LoadedFile>& files) {
  auto const loader = ElfFile(executable).interpreter();
  if (loader.empty()) return;
  auto const listed =
      capture_with({.words = {loader, "--list", executable}, .variables = variables});
  if (!listed.succeeded) throw InputError("cannot start the program " + listed.errors);
  // A line is "NAME => PATH (ADDRESS)", or lacks the name if the library was asked for by its path.
  for (auto const& line : split(listed.out, '\n')) {
    auto const arrow = line.find(" => ");
    auto const whole = line.substr(0, line.rfind(" (0x"));
    auto const path =
        trim(std::string_view(whole).substr(arrow == std::string::npos ? 0 : arrow + 4));
    if (path.starts_with('/') && path != loader) add_file(path, files);
  }
}

void describe_commands(PluginFile const& file, WorkerSetup const& setup, Settings const& settings,
                       PluginInfo& info) {
  info.doc = "Plain commands";
  info.commands = file.commands;
  info.executables = file.executables;
  // A revision's commands may use any of its scripts and data.
  Digest digest;
  digest.add(setup.source_digest);
  for (auto const& given : file.commands) {
    info.cases.push_back(describe_command_case(given));
    for (auto const& variant : given.variants)
      digest.add(variant.text).add(variant.prepare).add(variant.cleanup);
    digest.add(given.input)
        .add(fmt::format("{}{}{}", given.uses_shell, given.outlet == CommandOutlet::compared,
                         given.ignores_failure));
    if (given.outlet == CommandOutlet::null || given.outlet == CommandOutlet::file)
      digest.add(given.output_file);
  }
  info.build_id = digest.hex();
  for (auto const& [word, path] : file.executables) {
    add_file(path, info.libraries);
    add_libraries_of(path, environment_for(setup, settings), info.libraries);
  }
}

Listing list_in_worker(PluginInfo const& info, WorkerSetup const& setup, Settings const& settings,
                       Runner& runner) {
  auto task = listing_task_for(info, limits_for(settings, runner));
  for (auto const& library : info.libraries) task.libraries.push_back(library.path);
  try {
    auto const worker = runner.start_worker({}, environment_for(setup, settings), setup.finder());
    // The worker keeps the time limits, as a harness may start the program several times.
    auto done = worker->run({.task = task, .folder = setup.folder}, {.memory = task.limits.memory});
    if (!done.listing) throw InputError(done.worker_result.message);
    return done.listing->is_printed ? list_printed_cases(task.program, setup, settings, runner)
                                    : std::move(*done.listing);
  } catch (std::runtime_error const& error) {
    throw InputError(fmt::format(
        "cannot list the benchmarks of {}: {}{}", info.path, error.what(),
        task.program.figures.empty() || task.program.arguments.empty()
            ? "\nIf it needs arguments or a folder to start in, give them with --program-arg, or "
              "under `programs` in a manifest"
            : ""));
  }
}

}  // namespace

PluginInfo describe_program(PluginFile const& file, WorkerSetup setup, Settings const& settings,
                            Services const& services) {
  PluginInfo info{
      .name = file.name, .path = file.path, .reuses_workers = true, .program = file.program};
  if (!file.program) {
    describe_commands(file, setup, settings, info);
    return info;
  }
  info.doc = "A program for the harness " + file.program->harness;
  info.build_id = identify(file.path).build_id;
  if (!is_script_file(file.path))
    add_libraries_of(file.path, environment_for(setup, settings), info.libraries);
  set_named(setup.sources.files, file.program->harness, file.program->harness_file.string());
  services.observer.on_build_progress("listing the benchmarks of " + file.name);
  info.listing = list_in_worker(info, setup, settings, services.runner);
  // A worker that has read much output would add its own memory to the next program's peak.
  info.reuses_workers = !info.listing.is_printed;
  services.observer.on_build_progress("");
  return info;
}

}  // namespace benchdock::host
