// All neighbours are compared first. The confirmations and the long links follow, as what they need
// depends on those.
#include "engine/history/history.hpp"

#include "analysis/history/follow.hpp"
#include "analysis/history/links.hpp"
#include "engine/alarm.hpp"
#include "engine/execution.hpp"
#include "engine/history/conditions.hpp"
#include "engine/history/link_maker.hpp"
#include "engine/history/link_store.hpp"
#include "engine/schedule/serial_observer.hpp"
#include "planning/request.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Each shard takes a run of commits, so that it builds few that another builds too.
std::vector<Revision> part_for(Shard shard, std::vector<Revision> const& commits) {
  auto const links = std::ssize(commits) - 1;
  return {commits.begin() + links * (shard.index - 1) / shard.count,
          commits.begin() + links * shard.index / shard.count + 1};
}

std::vector<std::string> filters_of(Selection const& selection) {
  std::vector<std::string> filters;
  for (auto const& glob : selection.filters) filters.push_back("--filter " + glob);
  for (auto const& glob : selection.excludes) filters.push_back("--exclude " + glob);
  std::ranges::sort(filters);
  return filters;
}

void open_store(Path const& store) {
  std::error_code error;
  create_directories(store, error);
  if (error) throw InputError("cannot use " + store.string() + " as a store: " + error.message());
}

/// Returns the links of the store that end on the line, and that were measured under the
/// conditions.
std::vector<Link> links_for(std::vector<Revision> const& commits,
                            std::vector<Condition> const& conditions, Path const& store,
                            std::vector<std::string>& warnings) {
  std::set<std::string_view> on_line;
  for (auto const& commit : commits) on_line.insert(commit.commit);
  auto links = read_store(store, warnings);
  std::erase_if(links, [&](Link const& link) { return !on_line.contains(link.to.commit); });
  if (auto const warning = keep_links_under(conditions, links)) warnings.push_back(*warning);
  return links;
}

}  // namespace

Results history(RunRequest request, Path const& store, Observer& observer, std::stop_token stop) {
  if (!request.acceptances.empty()) throw InputError("a history has no gate, and accepts nothing");
  std::optional<Alarm> alarm;
  if (request.budget) stop = alarm.emplace(stop, *request.budget).token();
  SerialObserver serial(observer);
  auto const runner = real_runner(serial, stop);
  Services const services{*runner, serial, std::move(stop)};
  request.mode = Mode::compare;
  auto const ends = read_revision_specs(request.sides);
  if (ends.size() != 2) throw InputError("expected a range, as in `benchdock history v1.0..main`");
  auto const line = read_line(ends);
  auto const commits = part_for(request.sharding.shard.value_or(Shard{}), line);
  Results results{
      .mode = Mode::compare,
      .shard = request.sharding.shard,
      .context = runner->describe_machine(request.label.value_or(join(request.sides, "..")))};
  // The page may be published, and the machine that made it may have measured nothing.
  results.context = {results.context.date, results.context.label, results.context.benchdock};

  for (auto& word : request.sides) word = "git:" + ends.back().revision.commit;
  request = with_default_manifest(std::move(request));
  auto const selection = read_selection_or_throw(request.selection);
  SideResolver resolver(request.selection, selection, services.build_events());
  LinkRecord const usual{.conditions = conditions_of(request.selection, resolver),
                         .filters = filters_of(selection)};
  open_store(store);
  auto links = links_for(commits, usual.conditions, store, results.warnings);
  std::optional<Recorder> recorder;
  if (request.out) recorder.emplace(resolve_path(*request.out));
  services.warn_of_all(results.warnings);
  services.observer.on_planned();

  LinkMaker maker(request, selection, store, usual, services);
  auto skipped = skipped_by(links);
  maker.link_neighbours(commits, line.back(), links, skipped);
  if (links.empty() && !maker.has_ended() && !request.sharding.shard)
    throw InputError("no two commits could be compared: " + maker.last_obstacle());
  Chain chain(commits, std::move(links), skipped,
              [&](std::string const& id) { return passes_filters(selection, case_of(id), id); });
  follow_chain(chain, std::bind_front(&LinkMaker::link, &maker, std::cref(commits)), results);
  results.complete = !maker.has_ended();
  return finish_run(std::move(results), recorder, maker.errors());
}

}  // namespace benchdock::host
