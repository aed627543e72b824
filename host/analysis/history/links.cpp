// A condition that differs spoils only the instances in its scope. So a manifest can gain a
// benchmark with settings of its own, and all the earlier links still hold.
#include "analysis/history/links.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "analysis/history/probes.hpp"
#include "model/id.hpp"
#include "support/digest.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

Revision revision_of_side(Results const& results, std::string const& side) {
  auto const& revisions = results.context.revisions;
  auto const found = std::ranges::find(revisions, side, &Revision::label);
  if (found != revisions.end() && !found->uncommitted && !found->commit.empty()) return *found;
  Digest builds;
  for (auto const& plugin : results.context.plugins) {
    if (plugin.side != side) continue;
    builds.add(plugin.build_id);
    for (auto const& library : plugin.libraries) builds.add(library.build_id);
  }
  if (found != revisions.end()) builds.add(found->source_digest).add(side);
  bool const has_label = side == results.sides.back() && !results.context.label.empty();
  return {side, builds.hex(), has_label ? side + " of " + results.context.label : side,
          results.context.date};
}

/// An ordinary comparison records no recipe, but its results have their settings.
std::vector<Condition> shared_settings(std::vector<Result> const& results) {
  std::vector<Condition> conditions;
  for (auto const& setting : results.empty() ? Named<std::string>{} : results.front().settings) {
    auto const has_it = [&](Result const& result) {
      return std::ranges::count(result.settings, setting) > 0;
    };
    if (bears_on_history(setting.first) && std::ranges::all_of(results, has_it))
      conditions.push_back({whole_scope, setting.first, setting.second});
  }
  return conditions;
}

void add_probes(Results const& results, std::string const& side, Link& link) {
  ResultIndex const index(results);
  for (auto const& comparison : results.comparisons) {
    if (comparison.candidate_side != side || comparison.has(Caveat::same_files) ||
        (comparison.ratio && !comparison.paired))
      continue;
    auto probes = probes_of(comparison, index,
                            {comparison.candidate, link.from.commit, link.to.commit, link.attempt});
    if (comparison.verdict == Verdict::unchanged && comparison.metrics.empty() &&
        probes.front().was.empty()) {
      link.unchanged.push_back(comparison.candidate);
    } else {
      std::ranges::move(probes, std::back_inserter(link.probes));
    }
  }
}

std::vector<Condition> differing_conditions(std::vector<Condition> one,
                                            std::vector<Condition> other) {
  std::ranges::sort(one);
  std::ranges::sort(other);
  std::vector<Condition> differing;
  std::ranges::set_symmetric_difference(one, other, std::back_inserter(differing));
  return differing;
}

std::string const& id_before(Probe const& probe) {
  return probe.was.empty() ? probe.id : probe.was;
}

using PairOfIds = std::pair<std::string, std::string>;
PairOfIds ends_of(Link const& link) { return {link.from.commit, link.to.commit}; }

/// Removes the instances that the condition bears on. Returns whether there were any.
bool drop_scope(Condition const& condition, Link& link) {
  auto const is_in = [&](std::string const& id) {
    return selects(condition.scope, case_of(id), id);
  };
  return std::erase_if(link.unchanged, is_in) +
             std::erase_if(link.probes, [&](Probe const& probe) { return is_in(probe.id); }) >
         0;
}

/// `is_void` is asked of each failure, with the link and the commit at which it has failed.
template <class Test>
bool drop_failures(std::vector<Link>& links, Test const& is_void) {
  std::map<PairOfIds, std::int64_t> reopened;  // up to this serial
  for (auto& link : links) {
    std::set<std::string> ids;
    for (auto const& probe : link.probes) {
      if ((fails(probe.before) && is_void(link, link.from.commit, id_before(probe))) ||
          (fails(probe.after) && is_void(link, link.to.commit, probe.id)))
        ids.insert(probe.id);
    }
    if (std::erase_if(link.probes, [&](Probe const& probe) { return ids.contains(probe.id); }) > 0)
      reopened[ends_of(link)] = std::max(reopened[ends_of(link)], link.serial);
  }
  for (auto& link : links) {
    auto const found = reopened.find(ends_of(link));
    if (found != reopened.end() && link.serial <= found->second) link.covers = false;
  }
  return !reopened.empty();
}

}  // namespace

std::vector<Link> links_of(Results const& results) {
  std::vector<Link> links;
  for (std::size_t i = 1; results.mode == Mode::compare && i < results.sides.size(); ++i) {
    Link link{results.link.value_or(LinkRecord{.conditions = shared_settings(results.results)}),
              revision_of_side(results, results.sides.front()),
              revision_of_side(results, results.sides[i]), results.context.date,
              results.context.cpu};
    link.covers = link.is_whole && results.complete;
    if (link.probes.empty() && link.unchanged.empty()) add_probes(results, results.sides[i], link);
    bool const tells_something = results.link || !link.probes.empty() || !link.unchanged.empty();
    if (tells_something && link.from.commit != link.to.commit) links.push_back(std::move(link));
  }
  return links;
}

bool bears_on_history(std::string_view setting) {
  constexpr std::array others{"fail_on", "max_hidden", "timeout", "setup_timeout", "cpus"};
  return std::ranges::count(others, setting) == 0;
}

std::optional<std::string> keep_links_under(std::vector<Condition> const& conditions,
                                            std::vector<Link>& links) {
  std::map<PairOfIds, std::set<Condition>> spoilt;  // by the conditions that have done so
  bool const is_store = std::ranges::any_of(links, &Link::is_whole);
  std::erase_if(links, [&](Link const& link) {
    bool is_void = false;
    for (auto const& condition : differing_conditions(link.conditions, conditions)) {
      if (condition.scope != whole_scope) continue;
      is_void = true;
      if (link.is_whole || !is_store) spoilt[ends_of(link)].insert(condition);
    }
    return is_void;
  });
  for (auto& link : links) {
    for (auto const& condition : differing_conditions(link.conditions, conditions)) {
      if (!drop_scope(condition, link) || !link.is_whole) continue;
      spoilt[ends_of(link)].insert(condition);
      // The commits that it stepped over may work under the new condition.
      link.skipped.clear();
      link.skipped_before.clear();
    }
  }
  // A link that carried on from an interrupted one has only the rest of the instances. So it is
  // judged by what was spoilt in any link of its two commits.
  std::set<PairOfIds> mended;
  for (auto& link : links) {
    auto const found = spoilt.find(ends_of(link));
    if (found == spoilt.end()) continue;
    auto const is_spoiling = [&](Condition const& one) { return found->second.contains(one); };
    if (std::ranges::any_of(differing_conditions(link.conditions, conditions), is_spoiling)) {
      link.covers = false;
    } else if (link.covers || !is_store) {
      mended.insert(ends_of(link));
    }
  }

  std::erase_if(spoilt, [&](auto const& item) { return mended.contains(item.first); });
  if (spoilt.empty()) return std::nullopt;
  std::set<std::string> names;
  for (auto const& [ends, causes] : spoilt) {
    for (auto const& [scope, name, value] : causes)
      names.insert(scope == whole_scope ? name : fmt::format("{} for {}", name, scope));
  }
  return fmt::format("left out of {}: what was measured with another recipe or other settings ({})",
                     count_of(spoilt.size(), "link"), fmt::join(names, ", "));
}

bool drop_refuted_failures(std::vector<Link>& links) {
  // For each commit and instance that has failed: the serial of the last link in which it worked.
  std::map<std::string, std::map<std::string, std::int64_t>> worked;
  drop_failures(links, [&](Link const&, std::string const& commit, std::string const& id) {
    worked[commit][id];
    return false;
  });
  for (auto const& link : links) {
    auto const note = [&](Revision const& at, std::string const& id) {
      auto const failed = worked.find(at.commit);
      if (failed != worked.end() && failed->second.contains(id))
        failed->second[id] = std::max(failed->second[id], link.serial);
    };
    for (auto const& id : link.unchanged) {
      for (auto const* const end : {&link.from, &link.to}) note(*end, id);
    }
    for (auto const& probe : link.probes) {
      if (probe.before == Health::ok) note(link.from, id_before(probe));
      if (probe.after == Health::ok) note(link.to, probe.id);
    }
  }
  return drop_failures(links, [&](Link const& link, auto const& commit, auto const& id) {
    return worked[commit][id] > link.serial;
  });
}

void drop_failures_at(std::string const& commit, std::vector<Link>& links) {
  drop_failures(links, [&](Link const& link, std::string const& at, auto const&) {
    return link.is_whole && at == commit;
  });
}

}  // namespace benchdock::host
