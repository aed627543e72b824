// Reads the manifests that a request names, and checks the request's --set values and settings.
#include "planning/request.hpp"

#include <algorithm>

#include "planning/command_cases.hpp"
#include "planning/manifest/entry_sections.hpp"
#include "planning/manifest/yaml.hpp"
#include "planning/placeholder_values.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

Field read_set(std::string const& text) {
  auto const equals = text.find('=');
  auto const name = std::string(trim(text.substr(0, equals)));
  auto const key = flag_value("--set " + printable(name), name);
  if (equals == std::string::npos || name.empty())
    throw Diagnostic(key->location, "expected NAME=VALUE, or NAME=V1,V2");
  auto const values = text.substr(equals + 1);
  if (!trim(values).starts_with('{')) return {key, flag_list(key->location.source->name, values)};
  Diagnostics diagnostics;
  auto range = parse_yaml(values, key->location.source->name, {}, diagnostics);
  diagnostics.raise_if_any();
  return {key, range};
}

std::vector<NodePtr> flag_values(std::string const& flag, std::vector<std::string> const& texts) {
  std::vector<NodePtr> nodes;
  nodes.reserve(texts.size());
  for (auto const& text : texts) nodes.push_back(flag_value(flag, text));
  return nodes;
}

std::set<std::string> read_flag_tags(std::string const& flag, std::vector<std::string> const& texts,
                                     Diagnostics& diagnostics) {
  std::set<std::string> tags;
  for (auto const& value : flag_values(flag, texts))
    diagnostics.attempt([&] { tags.merge(read_tags(value)); });
  return tags;
}

CommandEntry entry_for(CommandsRequest const& request) {
  return {.commands = flag_values("exec", request.commands),
          .labels = flag_values("--name", request.names),
          .prepare = flag_values("--prepare", request.prepare),
          .cleanup = flag_values("--cleanup", request.cleanup),
          .input = request.input,
          .output = request.output.empty() ? nullptr : flag_value("--output", request.output[0]),
          .uses_shell = request.uses_shell,
          .same_output = request.same_output,
          .ignores_failure = request.ignores_failure};
}

/// Splits at the commas that are outside brackets, as a template's name may have some.
CaseRanking ranking_for(std::vector<std::string> const& texts) {
  std::vector<std::string> globs{""};
  int depth = 0;
  for (char const c : join(texts, ",")) {
    depth += c == '<' || c == '(' ? 1 : c == '>' || c == ')' ? -1 : 0;
    if (c == ',' && depth <= 0) {
      globs.emplace_back();
    } else if (c != ' ') {
      globs.back() += c;
    }
  }
  return flag_values("--rank", globs);
}

template <class Item>
Item const& entry_named(std::span<Item const> table, std::string const& name, char const* noun) {
  if (auto const* const found = find_by_name(table, name)) return *found;
  throw InputError(std::string("there is no ") + noun + " " + in_quotes(name) +
                   suggest(name, names_of(table)));
}

}  // namespace

Selection read_selection(SelectionRequest const& request, Diagnostics& diagnostics,
                         ManifestSource const& source) {
  Selection selection{.filters = request.filters, .excludes = request.excludes};
  for (auto const& word : request.manifests)
    append(selection.manifest, read_manifest(word, diagnostics, {source, request}));
  selection.tags = {read_flag_tags("--tag", request.tags, diagnostics),
                    read_flag_tags("--exclude-tag", request.excluded_tags, diagnostics)};
  for (auto const& text : request.sets) {
    diagnostics.attempt([&] {
      auto const set = read_set(text);
      if (std::ranges::any_of(selection.sets, [&](Field const& other) {
            return other.key->text == set.key->text;
          })) {
        throw Diagnostic(set.key->location,
                         "it is given twice; write its values as " + set.key->text + "=V1,V2");
      }
      selection.sets.push_back(set);
    });
  }
  for (auto const& item : request.settings) {
    auto const& setting = entry_named(all_settings(), item.first, "setting");
    diagnostics.attempt([&] {
      add_override(selection.flags, setting, flag_value("--" + flag_of(setting.name), item.second));
    });
  }

  auto& manifest = selection.manifest;
  for (auto const& path : flag_values("--program", request.programs))
    manifest.programs.push_back({path});
  selection.program_arguments = request.program_arguments;
  for (auto& program : manifest.programs)
    read_program_values(program, request.program_arguments, selection.sets, diagnostics);
  if (!request.rank.empty()) {
    manifest.rankings = {ranking_for(request.rank)};
  } else if (selection.is_narrowed()) {
    selection.missing_ranked_cases = MissingCases::are_left_out;
  }
  if (!request.exec.commands.empty()) manifest.commands.push_back(entry_for(request.exec));
  selection.commands = make_command_cases(manifest.commands, selection.sets, diagnostics);
  return selection;
}

Selection read_selection_or_throw(SelectionRequest const& request) {
  Diagnostics diagnostics;
  auto selection = read_selection(request, diagnostics);
  diagnostics.raise_if_any();
  return selection;
}

Settings general_settings(Selection const& selection) {
  return resolve(layered(selection.manifest.settings, selection.flags));
}

std::vector<std::string> sbatch_options(SlurmOptions options, Named<std::string> const& requested,
                                        Diagnostics& diagnostics) {
  for (auto const& item : requested) {
    auto const& key = entry_named(slurm_keys(), item.first, "Slurm option");
    diagnostics.attempt(
        [&] { key.read(flag_value("--slurm-" + item.first, item.second), options); });
  }
  if (options.exclusive.value_or(true)) options.words.insert(options.words.begin(), "--exclusive");
  return options.words;
}

}  // namespace benchdock::host
