// The commands that measure: from flags to a request, and from results to a report and an exit
// code.
#include "engine/run.hpp"

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/console_observer.hpp"
#include "cli/options.hpp"
#include "cli/repeat.hpp"
#include "cli/sharding.hpp"
#include "cli/signals.hpp"
#include "engine/bisect/bisect.hpp"
#include "engine/history/history.hpp"
#include "report/export.hpp"

namespace benchdock::host {
namespace {

void print_ids(Plan const& plan) {
  std::string text;
  for (auto const& group : plan.groups) {
    for (auto const& member : group.members) {
      if (&member == group.members.data() || member.id != (&member - 1)->id)
        (text += member.id) += '\n';
    }
  }
  print_to_stdout(text);
}

int exit_code_of(RunOutcome outcome) {
  if (outcome == RunOutcome::failed) return exit_failed;
  if (outcome == RunOutcome::undecided) return exit_undecided;
  return outcome == RunOutcome::regressed ? exit_regressed : exit_ok;
}

/// What the engine returned, or what it had measured when it failed.
struct FinishedRun {
  Results results;
  std::vector<std::string> errors;
  bool is_saved = false;
};

using EngineCall = std::function<Results(RunRequest const&, Observer&, std::stop_token)>;

FinishedRun run_engine(RunRequest const& request, EngineCall const& work) {
  // An in-process run has no worker to stop, and leaves the signals alone for the debugger.
  ConsoleObserver observer(!request.in_process || request.sharding.slurm);
  try {
    return {work(request, observer, signal_stop_token()), {}, request.out.has_value()};
  } catch (RunError& error) {
    return {std::move(error.results), std::move(error.causes), error.is_saved};
  }
}

int run_and_report(RunRequest const& request, Format format, EngineCall const& work,
                   std::optional<Path> const& exported = {}) {
  auto const [results, errors, is_saved] = run_engine(request, work);
  auto const signal = stop_signal();
  if (request.sharding.slurm && request.out && !results.complete && signal == 0)
    print_to_stderr("add --resume to submit only what is missing\n");
  std::ranges::for_each(errors, print_error);
  // A history whose budget has run out has done what it was asked to.
  bool has_failed = !errors.empty() || (!results.complete && !results.timeline);
  try {
    print_report({&results, 1}, format);
    if (exported && results.complete) replace_file(*exported, render_export(results, *exported));
  } catch (std::exception const& error) {
    print_error(error.what());
    has_failed = true;
  }
  if (signal != 0) {
    print_to_stderr(results.timeline ? "interrupted; the same command carries on\n"
                    : is_saved       ? "interrupted; add --resume to carry on\n"
                                     : "interrupted\n");
    return exit_signal_base + signal;
  }
  if (has_failed) return exit_failed;
  return results.follows_commits() ? exit_ok : exit_code_of(outcome_of(results));
}

RunRequest read_request(Invocation const& invocation, Mode mode) {
  RunRequest request{.mode = mode,
                     .selection = selection_request(invocation),
                     .label = invocation.value("label"),
                     .out = invocation.value("out"),
                     .resume = invocation.has("resume"),
                     .in_process = invocation.has("in-process"),
                     .tunes = invocation.command == "tune",
                     .explain = invocation.has("explain"),
                     .repeat_command = repeat_command};
  request.acceptances = read_acceptances("--accept", invocation.values("accept"));
  if (auto const text = invocation.value("jobs")) request.jobs = read_jobs("--jobs", *text);
  if (auto const text = invocation.value("budget")) request.budget = read_budget("--budget", *text);
  if (invocation.command == "exec") {
    request.selection.exec = {invocation.words,
                              invocation.values("name"),
                              invocation.values("prepare"),
                              invocation.values("cleanup"),
                              invocation.value("input").value_or(""),
                              invocation.values("output"),
                              invocation.has("shell"),
                              invocation.has("same-output"),
                              invocation.has("ignore-failure")};
  } else {
    (mode == Mode::compare ? request.sides : request.selection.manifests) = invocation.words;
  }
  if (request.explain && request.in_process)
    throw InputError("--explain needs workers, so it cannot go with --in-process");
  if (request.resume && !request.out)
    throw InputError("--resume needs --out, the file to carry on");
  return request;
}

int run_in_mode(Invocation const& invocation, Mode mode) {
  auto request = read_request(invocation, mode);
  if (compares_saved_results(request)) {
    for (char const* const flag : {"set", "plugin", "program", "explain", "latency", "resume",
                                   "dry-run", "shard", "slurm", "balance", "jobs", "budget"}) {
      if (invocation.has(flag))
        throw InputError(std::string("--") + flag + " does not apply to saved results");
    }
  }
  auto const format = read_format(invocation);
  if (format == Format::folded && !request.explain)
    throw InputError("--format folded writes profiles, so it needs --explain");
  request.sharding = read_sharding(invocation);
  auto const exported = read_export(invocation);
  if (exported && request.sharding.shard)
    throw InputError(
        "a shard has only some of the winners; merge the shards, and export with report");
  if (request.in_process) keep_stdout_for_results();
  if (!invocation.has("dry-run"))
    return run_and_report(request, format, [](auto&&... given) { return run(given...); }, exported);
  ConsoleObserver observer;
  print_ids(dry_run(request, observer));
  return exit_ok;
}

}  // namespace

int run_command(Invocation const& invocation) {
  return run_in_mode(with_executables_as_programs(invocation), Mode::run);
}

int check_command(Invocation const& invocation) {
  return run_in_mode(with_executables_as_programs(invocation), Mode::check);
}

int exec_command(Invocation const& invocation) {
  require_words(invocation, 1, std::string::npos, "a command, in quotes if it has arguments");
  return run_in_mode(invocation, Mode::run);
}

int compare_command(Invocation const& invocation) {
  if (invocation.has("in-process"))
    throw InputError("--in-process gives no verdicts, so it cannot compare; use it with run");
  return run_in_mode(invocation, Mode::compare);
}

int bisect_command(Invocation const& invocation) {
  require_words(invocation, 1, 2, "two commits, the older first");
  return run_and_report(read_request(invocation, Mode::compare), read_format(invocation), bisect);
}

int history_command(Invocation const& invocation) {
  require_words(invocation, 1, 2, "a range of commits, such as v1.0..main");
  auto const store = invocation.value("store").value_or("");
  if (store.empty()) throw InputError("expected --store, the folder that keeps what is measured");
  auto const format = read_format(invocation);
  require_format_for_history(format);
  auto request = read_request(invocation, Mode::compare);
  request.sharding = read_sharding(invocation);
  return run_and_report(request, format, [&](auto const& given, auto& observer, auto const& stop) {
    return history(given, resolve_path(store), observer, stop);
  });
}

}  // namespace benchdock::host
