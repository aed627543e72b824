// Links give the order wherever they can. Dates only decide between commits that none joins.
#include "analysis/history/line.hpp"

#include <algorithm>
#include <ctime>
#include <map>
#include <set>

namespace benchdock::host {
namespace {

/// A committer's date has the committer's time zone, so two cannot be compared as text.
std::time_t seconds_of(std::string const& date) {
  std::tm parts{};
  if (::strptime(date.c_str(), "%Y-%m-%dT%H:%M:%S%z", &parts) == nullptr) return 0;
  auto const offset = parts.tm_gmtoff;
  return ::timegm(&parts) - offset;
}

/// Maps a commit to the latest link that joins it to its neighbour.
using LinksToParents = std::map<std::string, Link const*>;

std::set<std::string> commits_on_dead_branches(LinksToParents const& parents) {
  std::set<std::string> have_children;
  for (auto const& [commit, link] : parents) have_children.insert(link->from.commit);
  std::vector<Link const*> tips;
  for (auto const& [commit, link] : parents) {
    if (!have_children.contains(commit)) tips.push_back(link);
  }
  std::ranges::stable_sort(tips, std::greater(), &Link::age);

  std::set<std::string> seen;
  std::set<std::string> dead;
  for (auto const* const tip : tips) {
    std::vector branch{tip->to.commit};
    bool is_new = seen.insert(branch.back()).second;
    while (is_new && parents.contains(branch.back())) {
      branch.push_back(parents.at(branch.back())->from.commit);
      is_new = seen.insert(branch.back()).second;
    }
    if (!is_new) dead.insert(branch.begin(), branch.end() - 1);
  }
  return dead;
}

struct LineNode {
  Revision const* revision = nullptr;
  std::tuple<std::time_t, std::string_view, std::size_t> age;
  std::vector<LineNode*> later;
  std::size_t earlier = 0;  // the links that lead here from commits that have no place yet
};

}  // namespace

std::vector<Revision> line_of(std::vector<Link> const& links) {
  LinksToParents parents;
  for (auto const& link : links) {
    if (!link.is_whole) continue;
    auto& latest = parents[link.to.commit];
    // A filter may have made a link step over commits that have other benchmarks.
    auto const standing = [](Link const& of) { return std::pair(of.filters.empty(), of.age()); };
    if (latest == nullptr || standing(*latest) < standing(link)) latest = &link;
  }
  auto const dead = commits_on_dead_branches(parents);

  std::map<std::string, LineNode> nodes;
  for (auto const& link : links) {
    if (dead.contains(link.from.commit) || dead.contains(link.to.commit)) continue;
    for (auto const* const end : {&link.from, &link.to})
      nodes.try_emplace(end->commit,
                        LineNode{end, {seconds_of(end->date), link.date, nodes.size()}});
    nodes.at(link.from.commit).later.push_back(&nodes.at(link.to.commit));
    ++nodes.at(link.to.commit).earlier;
  }

  // What a commit frees goes on top of the stack, so that a run of links stays together.
  std::vector<LineNode*> ready;
  for (auto& [commit, node] : nodes) {
    if (node.earlier == 0) ready.push_back(&node);
  }
  std::ranges::sort(ready, std::greater(), &LineNode::age);
  std::vector<Revision> line;
  while (!ready.empty()) {
    auto const& node = *ready.back();
    ready.pop_back();
    if (auto const parent = parents.find(node.revision->commit); parent != parents.end()) {
      std::ranges::copy_if(parent->second->skipped, std::back_inserter(line),
                           [&](Revision const& one) { return !nodes.contains(one.commit); });
    }
    line.push_back(*node.revision);
    auto const waiting = std::ssize(ready);
    for (auto* const next : node.later) {
      if (--next->earlier == 0) ready.push_back(next);
    }
    std::ranges::sort(ready.begin() + waiting, ready.end(), std::greater(), &LineNode::age);
  }
  return line;
}

}  // namespace benchdock::host
