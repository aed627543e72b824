// Checks that shards belong together, and puts their results in the plan's order.
#include "store/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/result_index.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Lists the properties on which all parts must agree. It maps each property's name to its value in
/// one part.
using Fingerprint = std::map<std::string, std::string>;

Shard shard_of(Part const& part) { return part.results.shard.value_or(Shard{}); }

Fingerprint plan_fingerprint(Results const& results) {
  return {{"the plan", fmt::format("{} {} in {} shards", name_of(results.mode), results.plan,
                                   results.shard.value_or(Shard{}).count)}};
}

/// Identifies the builds of benchdock, the plugins and their libraries, and the revisions' files.
/// System libraries are left out, because they may differ from machine to machine.
Fingerprint build_fingerprint(Results const& results) {
  Fingerprint print{{"benchdock", results.context.benchdock}};
  for (auto const& revision : results.context.revisions)
    print["the source of " + revision.label] = revision.source_digest;
  for (auto const& plugin : results.context.plugins) {
    auto const name = plugin.name + (plugin.side.empty() ? "" : " (" + plugin.side + ")");
    print["the plugin " + name] = plugin.version + " " + plugin.build_id;
    for (auto const& [path, build_id] : plugin.libraries) {
      if (path.starts_with("/usr/lib") || path.starts_with("/lib")) continue;
      print[path.substr(path.rfind('/') + 1) + " of " + name] = build_id;
    }
  }
  return print;
}

/// Removes the parts whose fingerprint disagrees with the majority, and adds an error for each. On
/// a tie, the first part's fingerprint wins.
void drop_mismatched(std::vector<Part>& parts, Fingerprint (*fingerprint)(Results const&),
                     char const* noun, std::vector<std::string>& errors) {
  std::map<std::pair<std::string, std::string>, int> votes;
  for (auto const& part : parts) {
    for (auto const& item : fingerprint(part.results)) ++votes[item];
  }
  auto const votes_against = [&](Part const& part) {
    int against = 0;
    for (auto const& [name, value] : fingerprint(part.results)) {
      for (auto other = votes.lower_bound({name, ""});
           other != votes.end() && other->first.first == name; ++other) {
        if (other->first.second != value) against += other->second;
      }
    }
    return against;
  };
  Fingerprint agreed = fingerprint(std::ranges::min_element(parts, {}, votes_against)->results);
  std::erase_if(parts, [&](Part const& part) {
    auto print = fingerprint(part.results);
    for (auto const& [name, value] : print) {
      if (!agreed.contains(name) || agreed[name] == value) continue;
      errors.push_back(fmt::format("{} is from another {}, and is left out: {} is {}, not {}",
                                   part.source, noun, name, value, agreed[name]));
      return true;
    }
    agreed.merge(print);
    return false;
  });
}

/// Sorts the parts by shard, and keeps one part for each shard. A complete part is preferred.
void drop_repeats(std::vector<Part>& parts, std::vector<std::string>& errors) {
  std::ranges::stable_sort(parts, {}, [](Part const& part) {
    return std::pair(shard_of(part).index, !part.results.complete);
  });
  std::map<std::int64_t, std::string> sources;
  std::erase_if(parts, [&](Part const& part) {
    auto const [index, count] = shard_of(part);
    auto const [first, is_new] = sources.try_emplace(index, part.source);
    if (!is_new) {
      errors.push_back(fmt::format("shard {}/{} is repeated: {} is left out, and {} is kept", index,
                                   count, part.source, first->second));
    }
    return !is_new;
  });
}

void find_missing(std::vector<Part> const& parts, std::vector<std::string>& errors) {
  auto const count = shard_of(parts.front()).count;
  std::set<std::int64_t> present;
  for (auto const& part : parts) {
    present.insert(shard_of(part).index);
    if (part.results.complete) continue;
    errors.push_back(
        fmt::format("shard {}/{} is unfinished: {}", shard_of(part).index, count, part.source));
  }
  std::vector<std::int64_t> missing;
  for (std::int64_t index = 1; index <= count; ++index) {
    if (!present.contains(index)) missing.push_back(index);
  }
  if (missing.size() == 1)
    errors.push_back(fmt::format("shard {}/{} is missing", missing[0], count));
  if (missing.size() > 1) {
    errors.push_back(fmt::format("shards {} of {} are missing", number_ranges(missing), count));
  }
}

class Merger {
 public:
  explicit Merger(Results const& first)
      : whole_{.mode = first.mode,
               .plan = first.plan,
               .groups = first.groups,
               .sides = first.sides,
               .context = first.context,
               .not_benchmarked = first.not_benchmarked,
               .gate = first.gate} {
    whole_.context.plugins.clear();
  }

  void add(Results&& part) {
    auto const machine = whole_.machines.size();
    add_context(part);
    whole_.not_benchmarked = missed_by_both(whole_.not_benchmarked, part.not_benchmarked);
    ResultIndex const index(part);
    for (auto const& comparison : part.comparisons) {
      auto const* const result = index.either(comparison);
      if (result != nullptr) groups_[result->position].add(comparison, machine);
    }
    for (auto& result : part.results) {
      result.machine = machine + result.machine.value_or(0);
      if (!groups_[result.position].add(std::move(result), machine)) overlaps_ = true;
    }
  }

  /// Returns whether every group of the plan came from exactly one part.
  bool covers_the_plan() const { return !overlaps_ && std::ssize(groups_) >= whole_.groups; }

  Results finish() {
    for (auto& [position, group] : groups_) {
      std::ranges::move(group.results, std::back_inserter(whole_.results));
      std::ranges::move(group.comparisons, std::back_inserter(whole_.comparisons));
    }
    return std::move(whole_);
  }

 private:
  /// The results and comparisons of one group. The first part to supply the group owns it, and
  /// anything that another part has for the group is ignored.
  struct MergedGroup {
    std::optional<std::size_t> owner;
    std::vector<Result> results;
    std::vector<Comparison> comparisons;

    bool claim(std::size_t part) { return (owner = owner.value_or(part)) == part; }
    void add(Comparison const& comparison, std::size_t part) {
      if (claim(part)) comparisons.push_back(comparison);
    }
    bool add(Result&& result, std::size_t part) {
      if (claim(part)) results.push_back(std::move(result));
      return owner == part;
    }
  };

  void add_context(Results& part) {
    for (auto& plugin : std::exchange(part.context.plugins, {})) {
      if (plugins_.emplace(plugin.side, plugin.name).second) {
        whole_.context.plugins.push_back(std::move(plugin));
      }
    }
    for (auto& warning : part.warnings) {
      if (warnings_.insert(warning).second) whole_.warnings.push_back(std::move(warning));
    }
    whole_.context.date = std::min(whole_.context.date, part.context.date);
    if (part.machines.empty()) whole_.machines.push_back(std::move(part.context));
    std::ranges::move(part.machines, std::back_inserter(whole_.machines));
  }

  Results whole_;
  std::map<std::int64_t, MergedGroup> groups_;
  std::set<std::pair<std::string, std::string>> plugins_;
  std::set<std::string> warnings_;
  bool overlaps_ = false;
};

}  // namespace

Merged merge_shards(std::vector<Part> parts) {
  std::vector<std::string> errors;
  drop_mismatched(parts, plan_fingerprint, "plan", errors);
  drop_mismatched(parts, build_fingerprint, "build", errors);
  drop_repeats(parts, errors);
  find_missing(parts, errors);

  Merger merger(parts.front().results);
  for (auto& part : parts) merger.add(std::move(part.results));
  if (errors.empty() && !merger.covers_the_plan()) {
    errors.emplace_back(
        "the shards do not cover the plan exactly once; give all of them the same --balance file");
  }
  auto results = merger.finish();
  results.complete = errors.empty();
  if (!results.complete) results.not_benchmarked.reset();
  results.warnings.insert(results.warnings.begin(), errors.begin(), errors.end());
  return {std::move(results), std::move(errors)};
}

}  // namespace benchdock::host
