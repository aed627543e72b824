// The `describe` command.
#include <fmt/format.h>

#include "cli/columns.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/console_observer.hpp"
#include "cli/options.hpp"
#include "engine/inventory.hpp"
#include "support/escape.hpp"
#include "support/suite.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string heading(std::string const& title, std::string const& doc) {
  return printable(title) + "\n" + (doc.empty() ? "" : "  " + wrapped(doc, 2) + "\n");
}

std::string section(std::string const& title, Named<std::string> const& rows) {
  return rows.empty() ? "" : "\n" + title + ":\n" + two_columns(rows);
}

std::string values_text(std::vector<Scalar> const& values) {
  std::vector<std::string> texts(values.size());
  std::ranges::transform(values, texts.begin(), to_text);
  return join(texts, ", ");
}

std::string describe_param(ParamInfo const& param) {
  auto text = fmt::format(
      "{}{}: {}",
      param.is_path ? "path"
                    : std::array{"boolean", "integer", "real", "text"}.at(param.values[0].index()),
      param.is_variants ? ", the variants" : "", values_text(param.values));
  if (!param.others.empty()) text += "; on request " + values_text(param.others);
  if (param.is_open && !param.is_path) text += ", or any other";
  if (param.minimum) text += "; at least " + to_text(*param.minimum);
  if (param.maximum) text += "; at most " + to_text(*param.maximum);
  return param.doc.empty() ? text : text + "\n" + param.doc;
}

std::string description_text(CaseInfo const& info) {
  Named<std::string> rows;
  for (auto const& param : info.params) rows.emplace_back(param.name, describe_param(param));
  return heading("case " + info.name, info.doc) +
         (info.tags.empty() ? "" : "\ntags: " + join(info.tags, ", ") + "\n") +
         section("parameters, with their default values", rows);
}

Named<std::string> slot_rows(std::vector<SlotInfo> const& slots) {
  Named<std::string> rows;
  for (auto const& slot : slots) {
    auto const absent = !slot.fallback.empty() ? " (default: " + slot.fallback + ")"
                        : slot.required        ? ""
                                               : " (optional)";
    rows.emplace_back(slot.name, slot.type + absent + (slot.doc.empty() ? "" : ": " + slot.doc));
  }
  return rows;
}

std::string description_text(OpDescription const& description) {
  auto const& op = description.op;
  Named<std::string> impls;
  for (auto const& impl : description.impls) {
    impls.emplace_back(impl.name, impl.name == op.default_impl        ? "the default"
                                  : impl.plugin == plugin_of(op.name) ? ""
                                                                      : "from " + impl.plugin);
  }
  return heading("op " + op.name, op.doc) + section("arguments", slot_rows(op.arguments)) +
         section("outputs", slot_rows(op.outputs)) + section("implementations", impls);
}

std::string description_text(PluginInfo const& plugin) {
  Named<std::string> build{{"file", plugin.path}, {"build id", plugin.build_id}};
  if (!plugin.compiler.empty())
    build.emplace_back("compiler", plugin.compiler + (plugin.optimised ? "" : ", not optimised"));
  auto const suite = plugin.runs_outside_workers() ? Suite{} : suite_of(plugin.path);
  if (!suite.flags.empty()) build.emplace_back("flags", shell_words(suite.flags));
  if (!suite.data.empty()) build.emplace_back("data", suite.data);
  Named<std::string> manifests;
  for (auto const& [name, path] : suite.manifests())
    manifests.emplace_back(plugin.name + ":" + printable(name), path);
  for (auto const& library : plugin.libraries) build.emplace_back("loads", library.path);
  Named<std::string> ops;
  Named<std::string> impls;
  Named<std::string> cases;
  for (auto const& op : plugin.ops) ops.emplace_back(op.name, op.doc);
  for (auto const& impl : plugin.impls) impls.emplace_back(impl.name, "of " + impl.op);
  for (auto const& info : plugin.cases) cases.emplace_back(info.name, info.doc);
  return heading("plugin " + plugin.name + " " + plugin.version, plugin.doc) + section("ops", ops) +
         section("implementations", impls) + section("cases", cases) +
         section("manifests", manifests) + section("build", build);
}

}  // namespace

int describe_command(Invocation const& invocation) {
  require_words(invocation, 1, 1, "one name: a plugin, plugin.op or plugin/case");
  ConsoleObserver observer;
  print_to_stdout(
      std::visit([](auto const& found) { return description_text(found); },
                 look_up(invocation.words[0], selection_request(invocation), observer)));
  return exit_ok;
}

}  // namespace benchdock::host
