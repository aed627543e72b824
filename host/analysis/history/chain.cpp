// Renames are followed from the last commit back, as an id may pass from one instance to another.
#include "analysis/history/chain.hpp"

namespace benchdock::host {
namespace {

std::string const& mapped(std::map<std::string, std::string> const& ids, std::string const& id) {
  auto const found = ids.find(id);
  return found != ids.end() ? found->second : id;
}

}  // namespace

std::set<std::string> skipped_by(std::vector<Link> const& links) {
  std::set<std::string> skipped;
  for (auto const& link : links) {
    for (auto const& revision : link.skipped) skipped.insert(revision.commit);
    skipped.insert(link.skipped_before.begin(), link.skipped_before.end());
  }
  for (auto const& link : links) {
    skipped.erase(link.from.commit);
    skipped.erase(link.to.commit);
  }
  return skipped;
}

Chain::Chain(std::vector<Revision> commits, std::vector<Link> links,
             std::set<std::string> const& skipped, IdTest is_wanted)
    : commits_(std::move(commits)), is_wanted_(std::move(is_wanted)) {
  std::optional<std::size_t> previous;
  for (std::size_t i = 0; i < commits_.size(); ++i) {
    indices_[commits_[i].commit] = i;
    if (skipped.contains(commits_[i].commit)) continue;
    if (previous) neighbours_.push_back({*previous, i});
    previous = i;
  }
  std::ranges::stable_sort(links, {}, &Link::age);
  follow_renames(links);
  for (auto& link : links) add(std::move(link));
}

std::optional<CommitPair> Chain::pair_of(Link const& link) const {
  auto const from = indices_.find(link.from.commit);
  auto const to = indices_.find(link.to.commit);
  if (from == indices_.end() || to == indices_.end() || from->second >= to->second)
    return std::nullopt;
  return CommitPair{from->second, to->second};
}

void Chain::follow_renames(std::vector<Link> const& links) {
  std::map<CommitPair, LastIds, std::greater<>> renames;
  for (auto const& link : links) {
    auto const pair = pair_of(link);
    if (!pair || !std::ranges::binary_search(neighbours_, *pair)) continue;
    for (auto const& probe : link.probes) {
      if (!probe.was.empty()) renames[*pair][probe.was] = probe.id;
    }
  }
  last_ids_[commits_.size()] = {};
  for (auto const& [pair, renamed] : renames) {
    auto const& later = last_ids_at(pair.to);
    auto earlier = later;
    // Whatever had the new id before was another instance.
    for (auto const& [was, id] : renamed)
      earlier[id] = id + "@until:" + short_commit(commits_[pair.from].commit);
    for (auto const& [was, id] : renamed) earlier[was] = mapped(later, id);
    last_ids_[pair.from] = std::move(earlier);
  }
}

Chain::LastIds const& Chain::last_ids_at(std::size_t commit) const {
  return last_ids_.lower_bound(commit)->second;
}

std::string Chain::id_at(std::size_t commit, std::string const& last_id) const {
  auto const& ids = last_ids_at(commit);
  auto const found = std::ranges::find(ids, last_id, &LastIds::value_type::second);
  return found != ids.end() ? found->first : last_id;
}

void Chain::add(Link link) {
  if (!link.is_whole) ends_of_long_links_.insert(link.to.commit);
  auto const pair = pair_of(link);
  if (!pair) return;
  for (auto& id : link.unchanged) id = mapped(last_ids_at(pair->to), id);
  for (auto& probe : link.probes) {
    bool const is_removed = probe.verdict == Verdict::removed && probe.was.empty();
    probe.id = mapped(last_ids_at(is_removed ? pair->from : pair->to), probe.id);
  }
  std::erase_if(link.unchanged, std::not_fn(is_wanted_));
  std::erase_if(link.probes, [&](Probe const& probe) { return !is_wanted_(probe.id); });
  auto& own = links_[*pair];
  own.insert(own.begin(), std::move(link));
}

Probes Chain::probes(CommitPair pair, Attempt attempt) const {
  auto const found = links_.find(pair);
  if (found == links_.end()) return {};
  // An instance may have been measured twice, and the latest link comes first.
  std::set<std::pair<std::string_view, std::string_view>> seen;
  Probes probes;
  for (auto const& link : found->second) {
    if (link.attempt != attempt) continue;
    for (auto const& probe : link.probes) {
      if (seen.emplace(probe.id, probe.metric).second) probes.push_back(probe);
    }
    for (auto const& id : link.unchanged) {
      if (seen.emplace(id, time_name).second)
        probes.push_back({id, link.from.commit, link.to.commit, attempt, Health::ok, Health::ok,
                          std::nullopt, Verdict::unchanged});
    }
  }
  return probes;
}

}  // namespace benchdock::host
