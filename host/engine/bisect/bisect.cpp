// Compares the two ends as `compare` would, and then searches between them. The results file is
// rewritten after each probe.
#include "engine/bisect/bisect.hpp"

#include "engine/bisect/prober.hpp"
#include "engine/commit_comparison.hpp"
#include "engine/errors.hpp"
#include "engine/execution.hpp"
#include "engine/resume.hpp"
#include "engine/schedule/serial_observer.hpp"
#include "engine/unknown_metrics.hpp"
#include "model/results_json.hpp"
#include "planning/request.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::vector<SideSpec> read_ends(std::vector<std::string> const& words) {
  auto ends = read_revision_specs(words);
  if (ends.size() != 2 || ends[0].revision.uncommitted || ends[1].revision.uncommitted)
    throw InputError("expected two commits, the older first, as in `benchdock bisect v1.0 HEAD`");
  return ends;
}

/// Returns the results of an interrupted search, if the request resumes one.
std::optional<Results> earlier_search(RunRequest const& request, PlannedRun& planned,
                                      Results const& expected) {
  auto earlier =
      request.resume && request.out ? Recorder(resolve_path(*request.out)).earlier() : std::nullopt;
  if (!earlier) return std::nullopt;
  if (!std::ranges::equal(earlier->context.revisions, expected.context.revisions, {},
                          &Revision::commit, &Revision::commit))
    throw RequestRefused("cannot resume: those results are for other commits", Remedy::start_again);
  // Without a search, they are those of the ends, which `execute` carries on from.
  if (!earlier->bisection) return std::nullopt;
  require_resumable(*earlier, planned.catalogs, expected);
  earlier->steps.clear();
  earlier->slides.clear();
  earlier->warnings = expected.warnings;
  return earlier;
}

Results compare_ends(RunRequest const& request, SideResolver& resolver,
                     std::vector<SideSpec> const& ends, Services const& services) {
  auto const sides = resolver.resolve(ends);
  require_recipe_met(sides);
  auto planned = plan_run(request, resolver, sides, services);
  auto results = begin_results(request, planned, services.runner);
  auto earlier = earlier_search(request, planned, results);
  auto const quiet = resolver.hold_off_builds();
  services.observer.on_planned();
  if (!earlier) {
    // A pipe or a device must get only the final results.
    auto first_part = request;
    if (request.out && is_stream(resolve_path(*request.out))) first_part.out.reset();
    results = execute(first_part, planned, services, std::move(results));
    require_known_metrics(planned.plan, first_part, results, services.observer);
    return results;
  }
  services.observer.on_notice("resuming after " +
                              count_of(earlier->bisection->probes.size(), "comparison"));
  return std::move(*earlier);
}

}  // namespace

Results bisect(RunRequest request, Observer& observer, std::stop_token stop) {
  if (request.jobs != 1 || request.budget)
    throw InputError("a bisection takes neither jobs nor a budget");
  if (!request.acceptances.empty())
    throw InputError("a bisection has no gate, and accepts nothing");
  SerialObserver serial(observer);
  auto const runner = real_runner(serial, stop);
  Services const services{*runner, serial, std::move(stop)};
  request.mode = Mode::compare;
  auto const ends = read_ends(request.sides);
  auto const commits = read_line(ends);
  request = with_default_manifest(std::move(request));
  if (request.out) require_writable(resolve_path(*request.out));
  SideResolver resolver(request.selection, read_selection_or_throw(request.selection),
                        services.build_events());

  auto results = compare_ends(request, resolver, ends, services);
  if (!results.bisection && !results.complete) return results;
  if (!results.bisection) results.bisection = {.commits = std::ssize(commits) - 1};
  results.complete = false;
  results.gate.reset();
  std::optional<Recorder> recorder;
  if (request.out) recorder.emplace(resolve_path(*request.out));
  auto const save = [&] {
    if (recorder && !is_stream(resolve_path(*request.out)))
      replace_file(resolve_path(*request.out), write_results(results));
  };
  try {
    save();
    Prober prober(request, resolver, commits, services, results, save);
    for (auto const& [metric, probes] : prober.ends())
      search_commits(commits, probes, std::bind_front(&Prober::compare, &prober, metric), results);
    results.complete = true;
  } catch (Stopped const&) {
    return finish_run(std::move(results), recorder);
  } catch (std::exception const& error) {
    return finish_run(std::move(results), recorder, {error.what()});
  }
  return finish_run(std::move(results), recorder);
}

}  // namespace benchdock::host
