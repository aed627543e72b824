// All neighbours are compared first. The confirmations and the long links follow, as what they need
// depends on those.
#include "engine/history/history.hpp"

#include "analysis/history/follow.hpp"
#include "analysis/history/links.hpp"
#include "engine/alarm.hpp"
#include "engine/errors.hpp"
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
  filters.reserve(selection.filters.size() + selection.excludes.size());
  for (auto const& glob : selection.filters) filters.push_back("--filter " + glob);
  for (auto const& glob : selection.excludes) filters.push_back("--exclude " + glob);
  for (auto const& tag : selection.tags.wanted) filters.push_back("--tag " + tag);
  for (auto const& tag : selection.tags.unwanted) filters.push_back("--exclude-tag " + tag);
  std::ranges::sort(filters);
  return filters;
}

void open_store(Path const& store) {
  std::error_code error;
  create_directories(store, error);
  if (error) throw InputError("cannot use " + store.string() + " as a store: " + error.message());
}

/// If the range starts on a branch that was merged, the line starts at the merge.
std::vector<Revision> first_parent_line(std::vector<std::string> const& words) {
  auto const ends = read_revision_specs(words);
  if (ends.size() != 2) throw InputError("expected a range, as in `benchdock history v1.0..main`");
  auto line = read_line(ends);
  if (Repository::around(".").value().find_commit(line[1].commit + "^") != line[0].commit)
    line.erase(line.begin());
  if (line.size() < 2)
    throw InputError(
        "the range starts on a branch that its last commit merges, so it has no two commits to "
        "compare");
  return line;
}

/// Drops the links that do not end on the line, and what does not hold for this request.
void keep_links_for(std::vector<Revision> const& commits, LinkRecord const& usual,
                    std::vector<Link>& links, std::vector<std::string>& warnings) {
  std::set<std::string_view> on_line;
  for (auto const& commit : std::span(commits).subspan(1)) on_line.insert(commit.commit);
  std::erase_if(links, [&](Link const& link) { return !on_line.contains(link.to.commit); });
  if (auto const warning = keep_links_under(usual.conditions, links)) warnings.push_back(*warning);
  for (auto& link : links) {
    // Under a filter, a commit is stepped over if it has only other benchmarks.
    if (link.filters.empty() || link.filters == usual.filters) continue;
    link.skipped.clear();
    link.skipped_before.clear();
  }
  drop_failures_at(commits.back().commit, links);
}

/// A report of the store goes by its latest link. Returns whether that belongs to another request.
bool is_of_other_request(Link const& latest, std::vector<Revision> const& commits,
                         LinkRecord const& usual) {
  return latest.conditions != usual.conditions ||
         std::ranges::count(commits, latest.to.commit, &Revision::commit) == 0;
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
  auto const line = first_parent_line(request.sides);
  auto const commits = part_for(request.sharding.shard.value_or(Shard{}), line);
  Results results{
      .mode = Mode::compare,
      .shard = request.sharding.shard,
      .context = runner->describe_machine(request.label.value_or(join(request.sides, "..")))};
  // The page may be published, and the machine that made it may have measured nothing.
  results.context = {results.context.date, results.context.label, results.context.benchdock};

  for (auto& word : request.sides) word = "git:" + line.back().commit;
  request = with_default_manifest(std::move(request));
  auto const selection = read_selection_or_throw(request.selection);
  SideResolver resolver(request.selection, selection, services.build_events());
  LinkRecord usual{.conditions = conditions_of(request.selection, resolver),
                   .filters = filters_of(selection)};
  open_store(store);
  seal_abandoned_links(store);
  auto links = read_store(store, results.warnings);
  auto const latest = links.empty() ? Link{} : *std::ranges::max_element(links, {}, &Link::age);
  usual.serial = latest.serial;
  keep_links_for(commits, usual, links, results.warnings);
  std::optional<Recorder> recorder;
  if (request.out) recorder.emplace(resolve_path(*request.out));
  services.warn_of_all(results.warnings);
  services.observer.on_planned();

  LinkMaker maker(request, selection, store, usual, services);
  drop_refuted_failures(links);
  // A link that is made again may in turn refute a failure in the one before it.
  do {
    maker.link_neighbours(commits, line.back(), links);
  } while (!maker.has_ended() && drop_refuted_failures(links));
  bool const is_whole_job = !maker.has_ended() && !request.sharding.shard;
  if (is_whole_job && links.empty())
    throw InputError("no two commits could be compared: " + maker.first_obstacle());
  Chain chain(commits, std::move(links), maker.skipped(),
              [&](std::string const& id) { return passes_filters(selection, case_of(id), id); });
  follow_chain(chain, std::bind_front(&LinkMaker::link, &maker, std::cref(commits)), results);
  if (is_whole_job && !usual.filters.empty() && results.history.empty() && results.warnings.empty())
    throw RequestRefused("the selection matches nothing", Remedy::list_cases);
  if (is_whole_job && latest.serial > 0 && is_of_other_request(latest, commits, usual) &&
      !chain.neighbours().empty() && chain.links().contains(chain.neighbours().back()))
    maker.leave_bookmark(chain.links().at(chain.neighbours().back()).front());
  results.complete = !maker.has_ended();
  return finish_run(std::move(results), recorder, maker.errors());
}

}  // namespace benchdock::host
