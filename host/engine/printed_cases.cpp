// Only a run can tell them, and each combination of the parameters may print others.
#include "engine/printed_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "support/escape.hpp"

namespace benchdock::host {
namespace {

std::vector<Params> combinations_of(Named<std::vector<Scalar>> const& params) {
  std::vector<Params> all{{}};
  for (auto const& [name, values] : params) {
    for (auto const& start : std::exchange(all, {})) {
      for (auto const& value : values) all.emplace_back(start).emplace_back(name, value);
    }
  }
  return all;
}

PrintingRun run_to_list(Job const& job, WorkerSetup const& setup, Settings const& settings,
                        Runner& runner) {
  auto done = runner.start_worker({}, environment_for(setup, settings), setup.finder())
                  ->run(job, limits_for(settings, runner));
  return {std::move(done.worker_result), std::move(done.printout).value_or(Printout{})};
}

std::string why_no_cases(PrintingRun const& run) {
  auto const& result = run.result();
  return fmt::format(
      "{}\n{} {}", result.status == Status::ok ? "it printed no time" : result.message,
      shell_words(result.command),
      run.last_words().empty() ? "printed nothing"
                               : "printed this at the end:\n" + printable_lines(run.last_words()));
}

/// A program may print in another order each time, but shards and resuming need one plan.
bool comes_before(Benchmark const& one, Benchmark const& other) {
  auto const order = ::strverscmp(one.case_name.c_str(), other.case_name.c_str());
  return (order != 0 ? order : ::strverscmp(one.note.c_str(), other.note.c_str())) < 0;
}

/// Returns the name with dots for slashes, and _ for whatever else an id cannot hold.
std::string fit_for_id(std::string_view printed) {
  std::string name;
  while (!printed.empty()) {
    auto const length = std::string_view("/@* ").find(printed[0]) == std::string_view::npos
                            ? printable_length(printed)
                            : 0;
    name += length > 0 ? printed.substr(0, length) : printed[0] == '/' ? "." : "_";
    printed.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return name;
}

/// Gives the benchmarks that have the same `note` one name, which no others have.
void name_cases(std::vector<Benchmark>& benchmarks) {
  std::map<std::string, std::string> by_note;
  std::set<std::string> taken;
  std::map<std::string, int> copies;
  for (auto& benchmark : benchmarks) {
    auto const wanted = fit_for_id(benchmark.case_name);
    auto const [named, is_new] = by_note.try_emplace(benchmark.note, wanted);
    while (is_new && !taken.insert(named->second).second)
      named->second = fmt::format("{}_{}", wanted, 2 + copies[wanted]++);
    benchmark.case_name = named->second;
  }
}

}  // namespace

Listing list_printed_cases(Program const& program, WorkerSetup const& setup,
                           Settings const& settings, Runner& runner) {
  Listing listing{.is_printed = true};
  for (auto const& params : combinations_of(program.params)) {
    Job const job{.cpus = {settings.cpus.begin(), settings.cpus.end()},
                  .task = PrintoutTask{program, with_files(params, program.files), true},
                  .folder = setup.folder};
    auto const run = run_to_list(job, setup, settings, runner);
    // A run that fails after it has printed its cases is listed, so that each of them gets the
    // error.
    auto benchmarks = run.benchmarks(params);
    // A project's tests may have a library's marks, and yet print none of its tables.
    if (benchmarks.empty() && !program.is_named && run.result().status != Status::crashed) continue;
    if (benchmarks.empty()) throw InputError(why_no_cases(run));
    std::ranges::move(benchmarks, std::back_inserter(listing.benchmarks));
  }
  std::ranges::stable_sort(listing.benchmarks, comes_before);
  name_cases(listing.benchmarks);
  return listing;
}

}  // namespace benchdock::host
