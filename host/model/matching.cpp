// Matches instances across sides by their case, parameters and settings.
#include "model/matching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <unordered_map>

#include "model/description.hpp"
#include "model/id.hpp"

namespace benchdock::host {
namespace {

/// Maps a case's name and then a parameter's name to the first value that one side has for it.
using FirstValues = std::map<std::string_view, std::map<std::string_view, Scalar const*>>;

/// Returns a key that is equal for matching instances. It leaves out a parameter that some side
/// lacks, as long as the parameter has its first value.
std::string match_key(Identity const& identity, FirstValues const& own,
                      std::vector<FirstValues> const& all) {
  if (!identity.name.empty()) return std::string(identity.name).append(identity.settings);
  Params kept;
  for (auto const& param : *identity.params) {
    bool const is_shared = std::ranges::all_of(all, [&](FirstValues const& side) {
      return !side.contains(identity.case_name) ||
             side.at(identity.case_name).contains(param.first);
    });
    if (is_shared || param.second != *own.at(identity.case_name).at(param.first))
      kept.push_back(param);
  }
  std::ranges::sort(kept);
  return make_id(std::string(identity.case_name), kept).append(identity.settings);
}

/// Returns whether one side gives the case more parameters than another, and keeps all the others.
bool has_gained_params(std::string_view case_name, std::vector<FirstValues> const& all) {
  auto const name_of_param = [](auto const& param) { return param.first; };
  for (auto const& one : all) {
    for (auto const& other : all) {
      if (one.contains(case_name) && other.contains(case_name) &&
          one.at(case_name).size() > other.at(case_name).size() &&
          std::ranges::includes(one.at(case_name), other.at(case_name), {}, name_of_param,
                                name_of_param))
        return true;
    }
  }
  return false;
}

/// An original name changes with its case's name, and with the number of its arguments. Such cases
/// are left to be matched by their parameters.
void drop_changed_names(std::vector<std::vector<Identity>>& sides,
                        std::vector<FirstValues> const& firsts) {
  std::set<std::string_view> renamed;
  std::unordered_map<std::string_view, std::set<std::size_t>> sides_by_name;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    for (auto const& identity : sides[side]) {
      if (identity.is_renamed) renamed.insert(identity.case_name);
      if (!identity.name.empty()) sides_by_name[identity.name].insert(side);
    }
  }
  std::set<std::string_view> still_named;
  for (auto const& identity : sides | std::views::join) {
    if (!identity.name.empty() && sides_by_name[identity.name].size() == sides.size())
      still_named.insert(identity.case_name);
  }
  for (auto& identity : sides | std::views::join) {
    if (!identity.name.empty() &&
        (renamed.contains(identity.case_name) || (!still_named.contains(identity.case_name) &&
                                                  has_gained_params(identity.case_name, firsts))))
      identity.name = {};
  }
}

/// A benchmark's name may tell how long it runs, and it is the same benchmark if that changes.
std::string without_limits(std::string name) {
  for (std::string_view const limit :
       {"/iterations:", "/min_time:", "/min_warmup_time:", "/repeats:"}) {
    if (auto const at = name.rfind(limit); at != std::string::npos)
      name.erase(at, name.find('/', at + 1) - at);
  }
  return name;
}

}  // namespace

std::vector<std::string> matching_names(std::string const& program,
                                        std::vector<std::string> const& originals) {
  std::map<std::string, std::set<std::string_view>> alike;
  for (auto const& name : originals) alike[without_limits(name)].insert(name);
  std::map<std::string, int> namesakes;
  std::vector<std::string> names;
  for (auto const& original : originals) {
    // Where only such a part tells benchmarks apart, it is likely an argument.
    auto name = without_limits(original);
    if (alike[name].size() > 1) name = original;
    ++namesakes[names.emplace_back(std::move(name))];
  }
  // Only their order tells namesakes apart, and that means nothing once one has come or gone.
  std::map<std::string, int> earlier;
  for (auto& name : names)
    name = fmt::format("{}/{}#{}/{}", program, name, earlier[name]++, namesakes[name]);
  return names;
}

std::vector<Match> match_sides(std::vector<std::vector<Identity>> sides) {
  std::vector<FirstValues> firsts(sides.size());
  for (std::size_t side = 0; side < sides.size(); ++side) {
    for (auto const& identity : sides[side]) {
      auto& of_case = firsts[side][identity.case_name];
      for (auto const& [name, value] : *identity.params) of_case.try_emplace(name, &value);
    }
  }
  drop_changed_names(sides, firsts);
  std::vector<Match> matches;
  std::unordered_map<std::string, std::size_t> rows;
  for (std::size_t side = 0; side < sides.size(); ++side) {
    for (std::size_t i = 0; i < sides[side].size(); ++i) {
      auto& row = rows.try_emplace(match_key(sides[side][i], firsts[side], firsts), matches.size())
                      .first->second;
      // If one side has the same instance twice, the second copy gets a row of its own.
      if (row < matches.size() && matches[row][side]) row = matches.size();
      if (row == matches.size()) matches.emplace_back(sides.size());
      matches[row][side] = i;
    }
  }
  return matches;
}

std::vector<Group> pair_sides(std::vector<std::vector<Group>> sides,
                              std::vector<std::string>& warnings) {
  std::vector<std::vector<Identity>> identities(sides.size());
  std::vector<std::vector<Instance*>> instances(sides.size());
  for (std::size_t side = 0; side < sides.size(); ++side) {
    for (auto& group : sides[side]) {
      for (auto& member : group.members) {
        bool const is_renamed = !member.later_name.empty();
        identities[side].push_back({is_renamed ? member.later_name : member.case_name,
                                    &member.params, settings_suffix(member.id),
                                    member.matching_name, is_renamed});
        instances[side].push_back(&member);
      }
    }
  }
  std::vector<Group> groups;
  std::set<std::string> ids;
  for (auto const& match : match_sides(std::move(identities))) {
    auto& paired = groups.emplace_back();
    for (std::size_t side = 0; side < sides.size(); ++side) {
      if (!match[side]) continue;
      auto* const member = instances[side][*match[side]];
      if (paired.members.empty()) paired.name = member->id;
      paired.settings = std::move(member->settings);
      member->side = side;
      member->expect = {};
      paired.members.push_back(std::move(*member));
    }
    if (!ids.insert(paired.name).second) {
      warnings.push_back(paired.name +
                         " is not paired, as the sides have different benchmarks that share its "
                         "name; give each one a name of its own");
    }
  }
  return groups;
}

}  // namespace benchdock::host
