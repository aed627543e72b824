// The syntax of each command is checked here, with the first value of each parameter.
#include "planning/command_cases.hpp"

#include <fmt/format.h>

#include "model/plugin_file.hpp"
#include "planning/command_line.hpp"
#include "planning/placeholder_values.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns the text for command `index`, from a list that has one for all or one for each.
std::string text_for(std::vector<NodePtr> const& list, std::size_t index, std::size_t commands,
                     bool may_share) {
  if (list.empty()) return "";
  if (list.size() == commands) return list[index]->text;
  if (list.size() == 1 && may_share) return list[0]->text;
  throw Diagnostic(list.back()->location,
                   fmt::format("there {} for {}; give one for each{}",
                               list.size() == 1 ? "is one of these"
                                                : fmt::format("are {} of these", list.size()),
                               count_of(commands, "command"), may_share ? ", or one for all" : ""));
}

void choose_outlet(CommandEntry const& entry, CommandCase& made) {
  if (entry.same_output) made.outlet = CommandOutlet::compared;
  if (!entry.output) return;
  auto const& text = entry.output->text;
  if (entry.same_output)
    throw Diagnostic(entry.output->location,
                     "output that must be the same is kept for comparing, so it cannot go there");
  if (text == "null") made.outlet = CommandOutlet::null;
  if (text == "null" || text == "pipe") return;
  made.outlet = CommandOutlet::file;
  made.output_file = text;
}

void add_variants(CommandEntry const& entry, CommandCase& made) {
  auto const count = entry.commands.size();
  for (std::size_t i = 0; i < count; ++i) {
    auto const& text = entry.commands[i]->text;
    auto const wanted = entry.labels.empty() ? text : text_for(entry.labels, i, count, false);
    auto label = wanted;
    for (int copy = 2; std::ranges::count(made.variants, label, &CommandVariant::label) > 0;
         ++copy) {
      if (!entry.labels.empty())
        throw Diagnostic(entry.labels[i]->location,
                         "the label " + in_quotes(label) + " is given twice");
      label = fmt::format("{} #{}", wanted, copy);
    }
    made.variants.push_back({label, text, text_for(entry.prepare, i, count, true),
                             text_for(entry.cleanup, i, count, true)});
  }
}

std::string all_text_of(CommandCase const& made) {
  auto text = made.input + " " + made.output_file;
  for (auto const& variant : made.variants)
    text += " " + variant.text + " " + variant.prepare + " " + variant.cleanup;
  return text;
}

/// Returns whether the command hands a value to a shell of its own, as in sh -c 'echo {v}'.
bool gives_value_to_shell(std::string const& text, Params const& params) {
  auto const words = split_command(text);
  for (std::size_t i = 2; i < words.size(); ++i) {
    if (words[i - 2].ends_with("sh") && words[i - 1].starts_with('-') &&
        words[i - 1].ends_with('c') && std::ranges::any_of(params, [&](auto const& param) {
          return mentions(words[i], param.first);
        }))
      return true;
  }
  return false;
}

void check_syntax(CommandEntry const& entry, CommandCase const& made, Diagnostics& diagnostics) {
  Params first;
  for (auto const& [name, values] : made.params) first.emplace_back(name, values.front());
  for (auto const* const list : {&entry.commands, &entry.prepare, &entry.cleanup}) {
    for (auto const& node : *list) {
      try {
        if (trim(node->text).empty()) throw InputError("expected a command, found nothing");
        command_words(node->text, first, made.uses_shell);
        if (!made.uses_shell && starts_with_assignment(node->text))
          throw InputError(
              "only a shell sets a variable that way; ask for one with --shell, put `env` in "
              "front, or use --env");
      } catch (InputError const& error) {
        throw Diagnostic(node->location, error.what());
      }
      if (!made.uses_shell && gives_value_to_shell(node->text, first))
        diagnostics.warn(node->location,
                         "this command's own shell reads the values as syntax; with --shell, or "
                         "`shell` in a manifest, they stay text");
      if (auto const word = made.uses_shell ? "" : find_shell_operator(node->text); !word.empty())
        diagnostics.warn(node->location, in_quotes(word) +
                                             " is passed on as an argument, as there is no shell; "
                                             "ask for one with --shell, or `shell` in a manifest");
    }
  }
}

std::string default_name(CommandCase const& made, std::vector<CommandCase> const& others) {
  auto const words = loose_words(made.variants.front().text);
  auto const program = words.empty() ? "" : Path(words.front()).filename().string();
  auto const wanted = is_plain_name(program) ? program : "commands";
  auto name = wanted;
  for (int copy = 2; find_by_name(others, name) != nullptr; ++copy)
    name = fmt::format("{}_{}", wanted, copy);
  return name;
}

}  // namespace

std::vector<CommandCase> make_command_cases(std::vector<CommandEntry> const& entries,
                                            std::vector<Field> const& sets,
                                            Diagnostics& diagnostics) {
  std::vector<CommandCase> cases;
  for (auto const& entry : entries) {
    diagnostics.attempt([&] {
      CommandCase made{.input = entry.input,
                       .directory = entry.directory,
                       .uses_shell = entry.uses_shell,
                       .ignores_failure = entry.ignores_failure};
      choose_outlet(entry, made);
      add_variants(entry, made);
      made.params = read_placeholders({all_text_of(made), "command", command_param}, entry.params,
                                      sets, made.files, diagnostics);
      check_syntax(entry, made, diagnostics);
      made.name = entry.name ? entry.name->text : default_name(made, cases);
      if (find_by_name(cases, made.name) != nullptr)
        throw Diagnostic(entry.name->location,
                         "the name " + in_quotes(made.name) + " is given twice");
      cases.push_back(std::move(made));
    });
  }
  return cases;
}

CaseInfo describe_command_case(CommandCase const& given) {
  CaseInfo info{std::string(commands_plugin) + "/" + given.name, given.variants.front().text};
  for (auto const& [name, values] : given.params)
    info.params.push_back({.name = name,
                           .values = values,
                           .is_open = std::holds_alternative<std::string>(values.front())});
  // A lone command has no label in its id, so that the id outlasts a change of its words.
  if (given.variants.size() == 1) return info;
  auto& variants = info.params.emplace_back(ParamInfo{.name = command_param, .is_variants = true});
  for (auto const& variant : given.variants) variants.values.emplace_back(variant.label);
  return info;
}

std::set<std::string> possible_programs(std::vector<CommandCase> const& cases) {
  std::set<std::string> all;
  for (auto const& given : cases) {
    for (auto const& variant : given.variants) {
      auto const text = variant.text + " " + variant.prepare + " " + variant.cleanup;
      auto words = loose_words(text);
      if (!given.uses_shell) words.push_back(split_command(variant.text).front());
      for (auto const& word : words) {
        all.insert(word);
        for (auto const& [name, values] : given.params) {
          for (std::size_t i = 0; mentions(word, name) && i < values.size(); ++i)
            all.insert(fill_in(word, {{name, values[i]}}));
        }
      }
    }
  }
  return all;
}

}  // namespace benchdock::host
