// Turns sweeps into instances, gives each instance a unique id, and puts variants into groups.
#include "planning/expand.hpp"

#include <algorithm>
#include <unordered_map>

#include "model/id.hpp"
#include "model/variants.hpp"
#include "planning/expectations.hpp"
#include "planning/sweep.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

using SharedSettings = std::shared_ptr<Settings const>;

/// Maps an id or a group's name to each set of settings that it is used with.
using Uses = std::unordered_multimap<std::string, Settings const*>;

/// Ids match results across releases. Leaving `worse` out of a `fail_on` keeps them as they were
/// before it became a default.
std::string text_in_id(Setting const& setting, Settings settings) {
  settings.fail_on.erase(Verdict::worse);
  return setting.show(settings);
}

/// Makes a name unique if it is used with several sets of settings, by appending @SETTING:VALUE for
/// each setting that differs between those sets.
std::string disambiguate(std::string name, Settings const& own, Uses const& uses) {
  auto const [first, last] = uses.equal_range(name);
  if (std::distance(first, last) < 2) return name;
  for (auto const& setting : all_settings()) {
    auto const text = setting.show(own);
    auto const differs = [&](auto const& use) { return setting.show(*use.second) != text; };
    if (std::none_of(first, last, differs)) continue;
    auto const lasting = text_in_id(setting, own);
    bool const is_ambiguous = std::any_of(first, last, [&](auto const& use) {
      return differs(use) && text_in_id(setting, *use.second) == lasting;
    });
    name.append("@")
        .append(setting.name)
        .append(":")
        .append(encode_value(is_ambiguous ? text : lasting));
  }
  return name;
}

/// Collects the instances of sweeps into groups. An instance that several entries name is kept
/// once, unless they measure it differently.
class Expander {
 public:
  Expander(Selection const& selection, Catalog const& catalog, Diagnostics& diagnostics)
      : selection_(selection), catalog_(catalog), diagnostics_(diagnostics) {}

  /// Adds the sweep's instances that match its entry's glob. Returns whether any matched.
  bool add(Sweep const& sweep) {
    auto const& entry = *sweep.entry;
    if (std::exchange(entry_, &entry) != &entry) {
      settings_ =
          intern(resolve(layered(layered(entry.inherited, entry.settings), selection_.flags)));
      measuring_ = intern(without_judging(*settings_));
    }
    auto const impls = catalog_.implementations(sweep.info->op);
    // Ids get their @settings suffix only in finish(), so the glob's own suffix is ignored here. If
    // the glob came from --filter, finish() applies the whole of it.
    auto const glob = entry.pattern->text.substr(0, entry.pattern->text.find('@'));
    bool matched = false;
    for_each_combination(sweep, [&](Params const& params) {
      Instance instance{make_id(sweep.info->name, params), sweep.info->name, params};
      if (!selects(glob, instance.case_name, instance.id)) return;
      if (!catalog_.link_benchmark(instance)) {
        unregistered_.try_emplace(instance.case_name, instance.id);
        return;
      }
      matched = true;
      if (!impls.empty()) catalog_.link_impl(impls, instance);
      resolve_paths(sweep, instance);
      add_to_group(sweep, std::move(instance));
    });
    return matched;
  }

  /// A program cannot be given other values than those that it registers.
  void warn_of_unregistered(std::vector<std::string>& warnings) const {
    for (auto const& [name, id] : unregistered_) {
      auto const warning = "the program registers no benchmark " + id + ", so that is left out";
      if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
    }
  }

  std::vector<Group> finish() {
    Uses ids;
    Uses group_names;
    bool const may_clash = std::ranges::any_of(
        groups_, [&](Group const& group) { return group.settings != groups_[0].settings; });
    for (auto const& group : std::span(groups_).first(may_clash ? groups_.size() : 0)) {
      group_names.emplace(group.name, group.members.front().settings.get());
      for (auto const& member : group.members) ids.emplace(member.id, member.settings.get());
    }
    for (auto& group : groups_) {
      group.name =
          disambiguate(std::move(group.name), *group.members.front().settings, group_names);
      for (auto& member : group.members) {
        member.id = disambiguate(std::move(member.id), *member.settings, ids);
        apply_gate_rules(member);
      }
      std::erase_if(group.members, [&](Instance const& member) {
        return !passes_filters(selection_, member.case_name, member.id);
      });
      choose_baseline(group, baselines_[&group - groups_.data()]);
    }
    std::erase_if(groups_, [](Group const& group) { return group.members.empty(); });
    return std::move(groups_);
  }

 private:
  /// The indices of ranked groups by their names, and those of groups and members by ids.
  struct Places {
    std::unordered_map<std::string, std::size_t> groups;
    std::unordered_map<std::string, std::pair<std::size_t, std::size_t>> members;
  };

  SharedSettings intern(Settings const& settings) {
    auto& shared = interned_[changed_settings(settings)];
    if (!shared) shared = std::make_shared<Settings const>(settings);
    return shared;
  }

  /// The later entry says how an instance is judged, but the metrics of both count.
  SharedSettings after_earlier_entry(SharedSettings const& earlier) {
    if (!earlier || earlier->metrics.empty()) return settings_;
    auto both = *settings_;
    both.metrics.insert(earlier->metrics.begin(), earlier->metrics.end());
    return intern(both);
  }

  void apply_gate_rules(Instance& instance) {
    auto const ruled = ruled_settings(selection_.manifest.gate, instance.case_name, instance.id);
    if (ruled.empty()) return;
    auto& made = ruled_[{instance.settings, ruled}];
    if (!made) {
      auto settings = *instance.settings;
      for (auto const& [setting, value] : ruled) setting->read(value, settings);
      made = intern(settings);
    }
    instance.settings = made;
  }

  static void resolve_paths(Sweep const& sweep, Instance& instance) {
    for (std::size_t i = 0; i < instance.params.size(); ++i) {
      auto const& [name, value] = instance.params[i];
      auto const files = sweep.files.find(i);
      if (files == sweep.files.end() || files->second.empty()) continue;
      if (auto const file = files->second.find(to_text(value)); file != files->second.end())
        instance.paths.emplace_back(name, file->second);
    }
  }

  /// An instance that is selected twice runs once, which must not cost a file its measurement.
  void require_same_files(Instance const& first, Instance const& again) {
    for (auto const& [name, path] : again.paths) {
      auto const* const other = find_named(first.paths, name);
      if (other == nullptr || *other == path || !is_file(*other) || !is_file(path) ||
          is_same_file(*other, path))
        continue;
      diagnostics_.add(entry_->pattern->location, "this gives " + again.id + " the file " + path +
                                                      ", and an earlier entry " + *other +
                                                      "; name them from a folder above both");
    }
  }

  void add_to_group(Sweep const& sweep, Instance instance) {
    auto& places = places_[measuring_.get()];
    auto const [member, is_new] = places.members.try_emplace(instance.id);
    auto& [group_index, member_index] = member->second;
    if (is_new) {
      std::vector<std::string> ranked;
      ranked.reserve(sweep.ranked.size());
      for (auto const param : sweep.ranked) ranked.push_back(sweep.info->params[param].name);
      auto const variants = join(ranked, {&variants_separator, 1});
      auto name = make_id(instance.case_name, instance.params, variants);
      group_index = variants.empty()
                        ? groups_.size()
                        : places.groups.try_emplace(name, groups_.size()).first->second;
      if (group_index == groups_.size()) {
        groups_.push_back({.name = std::move(name), .variants = variants, .settings = measuring_});
        baselines_.push_back(&sweep);
      }
      member_index = groups_[group_index].members.size();
      groups_[group_index].members.push_back(std::move(instance));
    } else {
      require_same_files(groups_[group_index].members[member_index], instance);
    }
    add_expectations(sweep, groups_[group_index], member_index);
    auto& group = groups_[group_index];
    auto& settings = group.members[member_index].settings;
    settings = after_earlier_entry(settings);
    if (group.tradeoff.empty() && !group.variants.empty())
      group.tradeoff = sweep.entry->traded_metrics;
    auto& chosen = baselines_[group_index];
    if (sweep.entry->baseline && !chosen->entry->baseline && sweep.ranked == chosen->ranked)
      chosen = &sweep;
  }

  static void choose_baseline(Group& group, Sweep const* sweep) {
    if (sweep->finds_best) group.baseline.reset();
    for (std::size_t i = 0; !sweep->baseline.empty() && i < group.members.size(); ++i) {
      if (matches(sweep->baseline, group.members[i].params)) group.baseline = i;
    }
  }

  Selection const& selection_;
  Catalog const& catalog_;
  Diagnostics& diagnostics_;
  Entry const* entry_ = nullptr;
  SharedSettings settings_;   // those of the entry
  SharedSettings measuring_;  // the same, without those that only judge
  std::map<std::pair<SharedSettings, Overrides>, SharedSettings> ruled_;
  std::map<Named<std::string>, SharedSettings> interned_;
  std::map<std::string, std::string> unregistered_;  // one id for each case
  std::vector<Group> groups_;
  std::vector<Sweep const*> baselines_;       // for each group, the sweep that decides its baseline
  std::map<Settings const*, Places> places_;  // by the settings that they are measured with
};

/// Drops the cases in which no instance matches the entry's glob. A glob with a wildcard could
/// match an id of any case, so the only way to tell is to try each instance.
void keep_matching_cases(Choice& choice, std::vector<Field> const& sets) {
  auto const glob = choice.entry.pattern->text.substr(0, choice.entry.pattern->text.find('@'));
  auto const is_whole = [&](CaseInfo const& info) { return selects(glob, info.name, info.name); };
  if (std::ranges::all_of(choice.cases, is_whole)) return;
  Diagnostics ignored;
  std::vector<Choice> const alone{choice};
  std::vector<CaseInfo> kept;
  for (auto const& sweep : make_sweeps(alone, sets, ignored)) {
    bool matched = is_whole(*sweep.info);
    for_each_combination(sweep, [&](Params const& params) {
      matched = matched || glob_matches(glob, make_id(sweep.info->name, params));
    });
    if (matched) kept.push_back(*sweep.info);
  }
  // If no case matches, all are kept, so that the entry's other mistakes are still reported.
  if (!kept.empty()) choice.cases = std::move(kept);
}

}  // namespace

std::vector<Group> expand(Selection const& selection, Catalog& catalog, Diagnostics& diagnostics,
                          std::vector<std::string>& warnings) {
  auto choices = choose_cases(selection, catalog, diagnostics, warnings);
  for (auto& choice : choices) keep_matching_cases(choice, selection.sets);
  auto const sweeps = make_sweeps(choices, selection.sets, diagnostics);
  bool const was_sound = diagnostics.empty();

  Expander expander(selection, catalog, diagnostics);
  std::map<Entry const*, bool> matched;
  for (auto const& sweep : sweeps) matched[sweep.entry] |= expander.add(sweep);
  for (auto const& [entry, any] : matched) {
    if (any || !was_sound) continue;
    diagnostics.add(entry->pattern->location,
                    "no instance matches " + in_quotes(entry->pattern->text) +
                        (!entry->where.empty()     ? " once `where` is applied"
                         : entry->excludes.empty() ? "; --dry-run with a wider glob shows the ids"
                                                   : " once `exclude` is applied"));
  }
  expander.warn_of_unregistered(warnings);
  return expander.finish();
}

}  // namespace benchdock::host
