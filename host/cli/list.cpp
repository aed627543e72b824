// list.
#include "cli/columns.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "engine/sides.hpp"
#include "support/escape.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

struct Listing {
  Named<std::string> rows;
  Json json = Json::array();
};

std::string first_line(std::string const& doc) { return doc.substr(0, doc.find('\n')); }

std::vector<std::string> listed_plugins(Selection const& selection, Build& build) {
  auto names = selection.filters.empty() && !build.given.empty()
                   ? build.given
                   : build.catalog.index().all_names();
  std::erase_if(names, [&](std::string const& name) {
    return !passes_filters(selection, name) &&
           std::ranges::none_of(selection.filters,
                                [&](auto const& glob) { return glob.starts_with(name + "."); });
  });
  if (names.empty() && !selection.filters.empty())
    throw InputError("the selection matches no plugin");
  return names;
}

Listing list_plugins(std::vector<std::string> const& names, Catalog& catalog) {
  Listing listing;
  for (auto const& name : names) {
    auto const& file = *catalog.index().find(name);
    listing.rows.emplace_back(
        name + " " + printable(file.version),
        file.path.string() + (file.fault.empty() ? "" : "\ncannot be loaded: " + file.fault));
    listing.json.push_back(
        {{"name", name}, {"version", file.version}, {"path", file.path.string()}});
    if (!file.fault.empty()) listing.json.back()["fault"] = file.fault;
  }
  return listing;
}

/// Only a plugin that was asked for by name has to load.
void load_listed(std::vector<std::string> const& names, Selection const& selection, Build& build) {
  for (auto const& name : build.given) build.catalog.load(name);
  for (auto const& name : names) {
    try {
      build.catalog.load(name);
    } catch (InputError const& error) {
      if (std::ranges::any_of(selection.filters,
                              [&](auto const& glob) { return plugin_of(glob) == name; }))
        throw;
      print_warning(error.what());
    }
  }
}

/// Leaves out the fields that only pass between the supervisor and its workers.
Json op_json(OpInfo const& op) {
  auto json = encode(op);
  for (auto const* const slots : {"arguments", "outputs"}) {
    for (auto& slot : json[slots]) {
      slot.erase("kind");
      slot.erase("list");
    }
  }
  return json;
}

Listing list_ops(Selection const& selection, Catalog const& catalog) {
  Listing listing;
  for (auto const* const plugin : catalog.loaded()) {
    for (auto const& op : plugin->ops) {
      if (!passes_filters(selection, op.name) && !passes_filters(selection, plugin->name + "/"))
        continue;
      auto const impls = names_of(catalog.implementations(op.name));
      listing.rows.emplace_back(op.name, first_line(op.doc) + " (" + join(impls, ", ") + ")");
      listing.json.push_back(op_json(op));
      listing.json.back()["implementations"] = impls;
    }
  }
  return listing;
}

Listing list_cases(Selection const& selection, Sides& sides, bool as_json) {
  auto& catalog = sides.catalog();
  bool const needs_instances =
      !selection.sets.empty() || !selection.filters.empty() || !selection.excludes.empty();
  std::set<std::string> planned;
  if (needs_instances) {
    auto whole = selection;
    if (whole.filters.empty() && sides.build().given.empty()) whole.filters = {"*"};
    Diagnostics diagnostics;
    for (auto const& group : sides.plan(whole, diagnostics).groups)
      planned.insert(group.members[0].case_name);
  }
  auto const& given = sides.build().given;
  auto const is_given = [&](std::string const& name) {
    return given.empty() || std::ranges::count(given, name) > 0;
  };
  Listing listing;
  for (auto const* const plugin : catalog.loaded()) {
    for (auto const& info : plugin->cases) {
      if (needs_instances
              ? !planned.contains(info.name)
              : !is_given(plugin->name) && std::ranges::none_of(catalog.implementations(info.op),
                                                                is_given, &ImplInfo::plugin)) {
        continue;
      }
      listing.rows.emplace_back(info.name, first_line(info.doc));
      if (as_json) listing.json.push_back(encode(catalog.complete(info)));
    }
  }
  return listing;
}

}  // namespace

int list_command(Invocation const& invocation) {
  std::vector<std::string> const kinds{"plugins", "ops", "cases"};
  require_words(invocation, 0, 1, "plugins, ops or cases");
  auto const wanted = invocation.words.empty() ? kinds : invocation.words;
  if (std::ranges::count(kinds, wanted[0]) == 0)
    throw InputError("cannot list " + in_quotes(wanted[0]) + suggest(wanted[0], kinds));
  auto const format = read_format(invocation);
  if (format != Format::table && format != Format::json)
    throw InputError("--format: list has table and json");
  Diagnostics diagnostics;
  auto const selection = read_selection(invocation, {}, diagnostics);
  diagnostics.raise_if_any();

  Sides sides(invocation, general_settings(selection));
  auto const names = listed_plugins(selection, sides.build());
  Json json = Json::object();
  std::vector<std::string> sections;
  if (wanted.back() != "plugins") load_listed(names, selection, sides.build());
  for (auto const& kind : wanted) {
    auto listing = kind == "plugins" ? list_plugins(names, sides.catalog())
                   : kind == "ops"   ? list_ops(selection, sides.catalog())
                                     : list_cases(selection, sides, format == Format::json);
    json[kind] = std::move(listing.json);
    if (!listing.rows.empty() || wanted.size() == 1)
      sections.push_back(kind + ":\n" + two_columns(listing.rows));
  }
  print_to_stdout(format == Format::json ? dump(json, 1) + "\n" : join(sections, "\n"));
  return exit_ok;
}

}  // namespace benchdock::host
