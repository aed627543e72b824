// Which rules hold for a side depends on the cases of the later sides, so those are settled first.
#include "planning/renames.hpp"

#include <algorithm>

#include "planning/expand.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

bool has_case(Catalog& catalog, std::string const& name) {
  auto const plugin = plugin_of(name);
  return catalog.has(plugin) && find_by_name(catalog.load(plugin).cases, name) != nullptr;
}

/// Returns the globs that select under their former names what `glob` selects under the later ones.
std::vector<std::string> former_globs(std::string const& glob, Renames const& renames) {
  auto const case_end = std::min(glob.find_first_of("/@", glob.find('/') + 1), glob.size());
  std::vector<std::string> globs;
  for (auto const& [former, later] : renames) {
    if (selects_whole(glob, later)) {
      globs.push_back(former);
    } else if (glob_matches(glob.substr(0, case_end), later)) {
      globs.push_back(former + glob.substr(case_end));
    }
  }
  return globs;
}

Selection with_former_names(Selection selection, Renames const& renames) {
  for (auto* const globs : {&selection.filters, &selection.excludes}) {
    for (auto const& glob : std::vector(*globs))
      std::ranges::move(former_globs(glob, renames), std::back_inserter(*globs));
  }
  auto& entries = selection.manifest.entries;
  for (auto const& entry : std::exchange(entries, {})) {
    entries.push_back(entry);
    for (auto const& glob : former_globs(entry.pattern->text, renames)) {
      entries.emplace_back(entry).pattern =
          std::make_shared<Node const>(Node{Node::Kind::scalar, entry.pattern->location, glob});
    }
  }
  return selection;
}

}  // namespace

std::vector<std::vector<Group>> expand_sides(Selection const& selection,
                                             std::span<Catalog> catalogs,
                                             std::span<Diagnostics> diagnostics,
                                             std::vector<std::string>& warnings) {
  std::vector<std::vector<Group>> sides(catalogs.size());
  for (std::size_t i = 0; i < sides.size(); ++i)
    sides[i] = expand(selection, catalogs[i], diagnostics[i], warnings);

  std::set<std::string> later;
  for (auto const& rule : selection.manifest.gate) {
    auto const& name = rule.pattern->text;
    if (selection.may_name_later_cases && !rule.was.empty() && name.find('*') == std::string::npos)
      later.insert(name);
  }
  for (auto i = sides.size(); i-- > 0 && !selection.manifest.gate.empty();) {
    auto const renames = find_renames(selection.manifest.gate, later, [&](auto const& name) {
      return has_case(catalogs[i], name);
    });
    if (!renames.empty())
      sides[i] =
          expand(with_former_names(selection, renames), catalogs[i], diagnostics[i], warnings);
    for (auto& group : sides[i]) {
      for (auto& member : group.members) {
        if (renames.contains(member.case_name)) member.later_name = renames.at(member.case_name);
      }
    }
    for (auto const* const plugin : catalogs[i].loaded()) {
      for (auto const& info : plugin->cases) {
        if (!renames.contains(info.name)) later.insert(info.name);
      }
    }
  }
  return sides;
}

}  // namespace benchdock::host
