// A commit is recorded as skipped only in a link between two others that did build. So a machine
// that can build nothing leaves the store as it was.
#include "engine/history/link_maker.hpp"

#include "analysis/history/chain.hpp"
#include "engine/errors.hpp"
#include "engine/history/conditions.hpp"
#include "engine/history/link_store.hpp"
#include "model/results_json.hpp"

namespace benchdock::host {
namespace {

/// What a store has for two neighbours.
struct Stock {
  bool is_covered = false;
  std::set<std::string> ids;
};

using Stocks = std::map<std::pair<std::string, std::string>, std::vector<Link const*>>;

Stock stock_of(std::vector<Link const*> const& links, std::vector<std::string> const& filters) {
  Stock stock{std::ranges::any_of(links, [&](Link const* link) {
    return link->covers && (link->filters.empty() || link->filters == filters);
  })};
  for (auto const* const link : stock.is_covered ? std::vector<Link const*>{} : links) {
    stock.ids.insert(link->unchanged.begin(), link->unchanged.end());
    for (auto const& probe : link->probes) stock.ids.insert(probe.id);
  }
  return stock;
}

/// A comparison goes by the id that the instance has on its later side.
std::string const& id_of(Group const& group) { return group.members.back().id; }

}  // namespace

LinkMaker::LinkMaker(RunRequest request, Selection selection, Path store, LinkRecord usual,
                     Services services)
    : request_(std::move(request)),
      selection_(std::move(selection)),
      store_(std::move(store)),
      usual_(std::move(usual)),
      services_(std::move(services)) {
  request_.resume = false;
  request_.sharding = {};
  request_.budget.reset();
}

/// A resolver keeps all its builds on disk, so each link has its own.
SideResolver LinkMaker::new_resolver() const {
  return {request_.selection, selection_, services_.build_events()};
}

/// Builds and plans the commit as if it were compared with itself.
void LinkMaker::load(Revision const& commit, bool is_latest) {
  auto resolver = new_resolver();
  std::vector specs(2, side_for(commit));
  specs.front().label += " again";
  auto const sides = resolver.resolve(specs);
  if (is_latest) require_recipe_met(sides);
  auto request = request_;
  request.may_name_later_cases = !is_latest;
  Observer silent;
  plan_run(request, resolver, sides, {services_.runner, silent, services_.stop});
}

void LinkMaker::require_fit(Revision const& latest) {
  try {
    load(latest, true);
  } catch (DiagnosticError const&) {
    throw;
  } catch (RequestRefused const&) {
    throw;
  } catch (InputError const& error) {
    step_over(latest, error);
  } catch (Stopped const&) {
    has_ended_ = true;
  }
}

bool LinkMaker::is_usable(Revision const& commit) {
  try {
    load(commit, false);
  } catch (InputError const&) {
    return false;
  } catch (Stopped const&) {
    has_ended_ = true;
  }
  return true;
}

/// Returns nothing if the work has ended. Throws InputError if a commit cannot be used.
std::optional<Link> LinkMaker::make(CommitComparison comparison) {
  has_ended_ = has_ended_ || services_.stop.stop_requested();
  if (has_ended_) return std::nullopt;
  auto request = request_;
  auto const file = new_link_file(store_, comparison.from, comparison.to, comparison.attempt);
  request.out = file;
  if (comparison.link) comparison.link->serial = ++usual_.serial;
  request.label = short_commit(comparison.to.commit);
  try {
    auto resolver = new_resolver();
    if (conditions_of(request_.selection, resolver) != usual_.conditions)
      throw std::runtime_error(
          "the files of the overlay have changed while the history was measured");
    require_writable(file);
    auto results = compare_commits(comparison, request, resolver, services_);
    if (!results) throw RequestRefused("it has no benchmark that is selected", Remedy::list_cases);
    has_ended_ = !results->complete;
    return seal_link(file, std::move(*results));
  } catch (InputError const&) {
    throw;
  } catch (Stopped const&) {
    has_ended_ = true;
  } catch (std::exception const& error) {
    has_ended_ = true;
    errors_.emplace_back(error.what());
  }
  return std::nullopt;
}

void LinkMaker::step_over(Revision const& commit, InputError const& error) {
  services_.observer.on_notice(notice_of_skipping(commit, error));
  if (first_obstacle_.empty()) first_obstacle_ = error.what();
  skipped_.insert(commit.commit);
}

void LinkMaker::link_neighbours(std::span<Revision const> commits, Revision const& latest,
                                std::vector<Link>& links) {
  skipped_.merge(skipped_by(links));
  Stocks stocks;
  for (auto const& link : links) {
    if (link.is_whole) stocks[{link.from.commit, link.to.commit}].push_back(&link);
  }
  std::vector<Link> made;
  auto record = usual_;
  record.is_whole = true;
  std::optional<std::size_t> from;
  for (std::size_t to = 0; to < commits.size() && !has_ended_; ++to) {
    if (skipped_.contains(commits[to].commit)) continue;
    auto const start = std::exchange(from, to);
    if (!start) continue;
    auto const stock =
        stock_of(stocks[{commits[*start].commit, commits[to].commit}], usual_.filters);
    if (stock.is_covered) continue;
    if (!std::exchange(has_checked_latest_, true)) require_fit(latest);
    if (skipped_.contains(commits[to].commit)) break;

    record.skipped.assign(commits.begin() + *start + 1, commits.begin() + to);
    auto const is_new = [&](Group const& group) { return !stock.ids.contains(id_of(group)); };
    try {
      if (auto link =
              make({commits[*start], commits[to], to - *start, Attempt::search, is_new, record}))
        made.push_back(std::move(*link));
      record.skipped_before.clear();
    } catch (InputError const& error) {
      bool const is_later_at_fault =
          dynamic_cast<RequestRefused const*>(&error) != nullptr || is_usable(commits[*start]);
      if (has_ended_) break;
      step_over(commits[is_later_at_fault ? to : *start], error);
      if (is_later_at_fault) {
        from = start;
      } else {
        record.skipped_before.push_back(commits[*start].commit);
      }
    }
  }
  std::ranges::move(made, std::back_inserter(links));
  for (auto const& link : links) {
    skipped_.erase(link.from.commit);
    skipped_.erase(link.to.commit);
  }
}

void LinkMaker::leave_bookmark(Link const& last) {
  Results results{.mode = Mode::compare,
                  .sides = {last.from.label, last.to.label},
                  .context = {.date = last.date, .revisions = {last.from, last.to}}};
  auto& record = results.link.emplace(usual_);
  record.serial = ++usual_.serial;
  record.is_whole = true;
  record.skipped = last.skipped;
  replace_file(new_link_file(store_, last.from, last.to, Attempt::search), write_results(results));
}

std::optional<Link> LinkMaker::link(std::vector<Revision> const& commits, CommitPair pair,
                                    Attempt attempt, std::set<std::string> const& ids) {
  auto record = usual_;
  record.attempt = attempt;
  auto const is_asked_for = [&](Group const& group) { return ids.contains(id_of(group)); };
  try {
    return make(
        {commits[pair.from], commits[pair.to], pair.to - pair.from, attempt, is_asked_for, record});
  } catch (InputError const& error) {
    services_.observer.on_warning("cannot compare " + short_commit(commits[pair.from].commit) +
                                  " with " + short_commit(commits[pair.to].commit) + ": " +
                                  error.what());
    return std::nullopt;
  }
}

}  // namespace benchdock::host
