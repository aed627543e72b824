// The `list` command.
#include "cli/columns.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/console_observer.hpp"
#include "cli/options.hpp"
#include "engine/inventory.hpp"
#include "support/escape.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

struct Listing {
  Named<std::string> rows;
  Json json = Json::array();
};

Listing list_plugins(std::vector<PluginFile> const& files) {
  Listing listing;
  for (auto const& file : files) {
    listing.rows.emplace_back(
        file.name + " " + printable(file.version),
        file.path.string() + (file.fault.empty() ? "" : "\ncannot be loaded: " + file.fault));
    listing.json.push_back(
        {{"name", file.name}, {"version", file.version}, {"path", file.path.string()}});
    if (!file.fault.empty()) listing.json.back()["fault"] = file.fault;
  }
  return listing;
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

Listing list_ops(std::vector<OpDescription> const& ops) {
  Listing listing;
  for (auto const& [op, impls] : ops) {
    listing.rows.emplace_back(op.name,
                              first_line(op.doc) + " (" + join(names_of(impls), ", ") + ")");
    listing.json.push_back(op_json(op));
    listing.json.back()["implementations"] = names_of(impls);
  }
  return listing;
}

Listing list_cases(std::vector<CaseInfo> const& cases, bool as_json) {
  Listing listing;
  for (auto const& info : cases) {
    listing.rows.emplace_back(
        info.name,
        first_line(info.doc) + (info.tags.empty() ? "" : " [" + join(info.tags, ", ") + "]"));
    if (as_json) listing.json.push_back(encode(info));
  }
  return listing;
}

Listing list_manifests(std::vector<ManifestDescription> const& manifests) {
  Listing listing;
  for (auto const& [name, path, doc, tags] : manifests) {
    listing.rows.emplace_back(
        printable(name),
        (doc.empty() ? path.string() : doc) +
            (tags.empty() ? "" : " [" + join({tags.begin(), tags.end()}, ", ") + "]"));
    listing.json.push_back({{"name", name}, {"path", path.string()}, {"doc", doc}, {"tags", tags}});
  }
  return listing;
}

}  // namespace

int list_command(Invocation const& given) {
  auto const invocation = with_executables_as_programs(given);
  std::vector<std::string> const kinds{"plugins", "ops", "cases", "manifests"};
  require_words(invocation, 0, 1, "plugins, ops, cases or manifests");
  auto const wanted = invocation.words.empty() ? kinds : invocation.words;
  if (std::ranges::count(kinds, wanted[0]) == 0)
    throw InputError("cannot list " + in_quotes(wanted[0]) + suggest(wanted[0], kinds));
  auto const format = read_format(invocation);
  if (format != Format::table && format != Format::json)
    throw InputError("--format: list has table and json");

  ConsoleObserver observer;
  auto const wants = [&](char const* kind) { return std::ranges::count(wanted, kind) > 0; };
  auto const inventory = take_inventory(
      selection_request(invocation), {wants("ops"), wants("cases"), wants("manifests")}, observer);
  Json json = Json::object();
  std::vector<std::string> sections;
  for (auto const& kind : wanted) {
    auto listing = kind == "plugins" ? list_plugins(inventory.plugins)
                   : kind == "ops"   ? list_ops(inventory.ops)
                   : kind == "cases" ? list_cases(inventory.cases, format == Format::json)
                                     : list_manifests(inventory.manifests);
    json[kind] = std::move(listing.json);
    if (!listing.rows.empty() || wanted.size() == 1)
      sections.push_back(kind + ":\n" + two_columns(listing.rows));
  }
  print_to_stdout(format == Format::json ? dump(json, 1) + "\n" : join(sections, "\n"));
  return exit_ok;
}

}  // namespace benchdock::host
