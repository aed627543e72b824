// Checks the keys and the shapes of the values. Whether the files exist depends on the side.
#include "planning/manifest/program_sections.hpp"

#include "model/plugin_file.hpp"
#include "planning/manifest/figure_sections.hpp"
#include "support/escape.hpp"
#include "support/keys.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr ManifestKey program_table[] = {
    {"path", "the executable, by a path from this file; a revision uses its own of that name"},
    {"arguments", "words for the program's own main"},
    {"directory", "the folder that it starts in, by a path from this file"},
    {"ignore_failure", "accept any exit code once its benchmark has been reported"},
    {"figures", "where its output has the times of its cases, and any other metrics"},
    {"harness", "the name or the path of a YAML file with such figures, such as go or criterion"},
    {"params", "values for each {NAME} in the arguments: one, a list, or a range"},
};

constexpr ManifestKey command_table[] = {
    {"command",
     "a command; or a list of them, or a map from labels to them, to rank against the first"},
    {"name", "the name of the case; by default, that of the first command's program"},
    {"params", "values for each {NAME} in the commands: one, a list, or a range"},
    {"prepare", "an untimed command before each run; or a list, with one for each command"},
    {"cleanup", "likewise, after each run"},
    {"input", "a file for standard input"},
    {"output", "where standard output goes: pipe (the default), null, or a file"},
    {"directory", "the folder that the commands start in; by default, that of this file"},
    {"shell", "run the commands with /bin/sh, or with bash for a pipeline"},
    {"same_output", "a command is wrong if it prints anything else than the first"},
    {"ignore_failure", "accept any exit code"},
};

NodePtr word_node(NodePtr const& node, std::string_view expected, bool may_be_empty = false) {
  auto const& text = text_of(*node, expected);
  if (!may_be_empty || !trim(text).empty()) word_of(*node, expected);
  return node;
}

std::vector<NodePtr> word_nodes(NodePtr const& list, std::string_view expected,
                                bool may_be_empty = false) {
  auto items = items_of(list);
  for (auto const& item : items) word_node(item, expected, may_be_empty);
  return items;
}

void read_commands(NodePtr const& value, CommandEntry& entry) {
  if (value->kind != Node::Kind::map) entry.commands = word_nodes(value, "a command");
  for (auto const& field : value->fields) {
    entry.labels.push_back(word_node(field.key, "a label"));
    entry.commands.push_back(word_node(field.value, "a command"));
  }
  if (entry.commands.empty()) throw Diagnostic(value->location, "expected at least one command");
}

}  // namespace

std::span<ManifestKey const> program_keys() { return program_table; }
std::span<ManifestKey const> command_keys() { return command_table; }

ProgramEntry read_program_entry(NodePtr const& item, Diagnostics& diagnostics) {
  constexpr std::string_view a_path = "an executable's path";
  if (item->kind != Node::Kind::map) return {word_node(item, a_path)};
  Keys const keys(*item, "a program", names_of(program_table), diagnostics);
  if (!keys["path"]) throw Diagnostic(item->location, "this program has no \"path\"");
  ProgramEntry entry{word_node(keys["path"], a_path)};
  keys.read("arguments", [&](NodePtr const& value) {
    for (auto const& word : word_nodes(value, "an argument", true))
      entry.arguments.push_back(word->text);
  });
  keys.read("directory", [&](NodePtr const& value) {
    entry.directory =
        resolve_path(word_node(value, "a folder")->text, value->location.source->folder);
  });
  keys.read("ignore_failure", [&](auto const& v) { entry.ignores_failure = read_boolean(*v); });
  keys.read("figures", [&](auto const& v) { entry.figures = read_figure_rules(v, diagnostics); });
  keys.read("harness", [&](auto const& v) { entry.harness = word_node(v, "a harness's name"); });
  keys.read("params", [&](NodePtr const& value) {
    if (!keys["figures"] && !keys["harness"])
      throw Diagnostic(value->location, "only a program with `figures` or `harness` has params");
    entry.params = fields_of(*value, "a map of parameters");
  });
  return entry;
}

CommandEntry read_command_entry(NodePtr const& item, Diagnostics& diagnostics) {
  CommandEntry entry{.directory = item->location.source->folder};
  if (item->kind != Node::Kind::map) {
    read_commands(item, entry);
    return entry;
  }
  Keys const keys(*item, "a command", names_of(command_table), diagnostics);
  if (!keys["command"]) throw Diagnostic(item->location, "this has no \"command\"");
  read_commands(keys["command"], entry);
  keys.read("name", [&](NodePtr const& value) {
    if (!is_plain_name(text_of(*value, "a name")))
      throw Diagnostic(value->location, "expected a name of letters, digits, _ and -");
    entry.name = value;
  });
  keys.read("params", [&](auto const& v) { entry.params = fields_of(*v, "a map of parameters"); });
  keys.read("prepare", [&](auto const& v) { entry.prepare = word_nodes(v, "a command"); });
  keys.read("cleanup", [&](auto const& v) { entry.cleanup = word_nodes(v, "a command"); });
  keys.read("input", [&](auto const& v) { entry.input = word_node(v, "a file")->text; });
  // In YAML, a bare null is no text.
  keys.read("output", [&](NodePtr const& value) {
    entry.output = value->kind == Node::Kind::missing
                       ? std::make_shared<Node>(Node{Node::Kind::scalar, value->location, "null"})
                       : word_node(value, "pipe, null or a file");
  });
  keys.read("directory", [&](NodePtr const& value) {
    entry.directory = resolve_path(word_node(value, "a folder")->text, entry.directory);
  });
  keys.read("shell", [&](auto const& v) { entry.uses_shell = read_boolean(*v); });
  keys.read("same_output", [&](auto const& v) { entry.same_output = read_boolean(*v); });
  keys.read("ignore_failure", [&](auto const& v) { entry.ignores_failure = read_boolean(*v); });
  return entry;
}

std::vector<CaseRanking> read_rankings(NodePtr const& value) {
  constexpr std::string_view a_case = "a case such as suite/BM_sort";
  if (value->kind == Node::Kind::scalar && lower(value->text) == "false") return {};
  if (value->kind == Node::Kind::scalar && lower(value->text) == "true")
    return {{std::make_shared<Node>(Node{Node::Kind::scalar, value->location, "*"})}};
  auto const items = items_of(value);
  if (items.empty()) return {};
  if (items.front()->kind != Node::Kind::list) return {word_nodes(value, a_case)};
  std::vector<CaseRanking> rankings;
  for (auto const& item : items) {
    if (rankings.emplace_back(word_nodes(item, a_case)).empty())
      throw Diagnostic(item->location, "expected the cases to rank");
  }
  return rankings;
}

}  // namespace benchdock::host
