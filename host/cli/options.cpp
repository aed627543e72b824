// From flags to a selection.
#include "cli/options.hpp"

#include "cli/console.hpp"
#include "planning/manifest/yaml.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// A file, or else a bundled manifest of that name.
Path find_manifest(std::string const& word) {
  auto path = word.starts_with('~') ? resolve_path(word) : Path(word);
  std::error_code error;
  if (path.extension() == ".so")
    throw InputError(word + " is a plugin, not a manifest; use --plugin " + word);
  if (exists(path, error) && !is_directory(path, error)) return path;

  auto const folder = install_prefix() / "share/benchdock/manifests";
  std::vector<std::string> bundled;
  for (auto const& entry : std::filesystem::directory_iterator(folder, error)) {
    if (entry.path().stem() == word || entry.path().filename() == word) return entry.path();
    bundled.push_back(entry.path().stem());
  }
  if (path.has_extension() || exists(path, error)) return path;
  std::ranges::sort(bundled);
  throw InputError("there is no manifest " + in_quotes(word) +
                   (path.has_parent_path() ? "; to select cases, use --filter " + shell_word(word)
                                           : suggest(word, bundled)));
}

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

}  // namespace

Selection read_selection(Invocation const& invocation, std::vector<std::string> const& manifests,
                         Diagnostics& diagnostics) {
  Selection selection{.filters = invocation.values("filter"),
                      .excludes = invocation.values("exclude")};
  for (auto const& word : manifests) {
    auto const path = find_manifest(word);
    require_out_is_not_input(invocation, path);
    append(selection.manifest, read_manifest(path, diagnostics));
  }
  for (auto const& text : invocation.values("set")) {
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
  for (auto const& setting : all_settings()) {
    for (auto const& text : invocation.values(flag_of(setting.name))) {
      diagnostics.attempt([&] {
        add_override(selection.flags, setting, flag_value("--" + flag_of(setting.name), text));
      });
    }
  }
  return selection;
}

Settings general_settings(Selection const& selection) {
  return resolve(layered(selection.manifest.settings, selection.flags));
}

Format read_format(Invocation const& invocation) {
  auto const name = lower(invocation.value("format").value_or("table"));
  auto const all = names(Format{});
  auto const* const found = std::ranges::find(all, name);
  if (found != all.end()) return static_cast<Format>(found - all.begin());
  throw InputError("--format: there is no format " + in_quotes(name) +
                   suggest(name, {all.begin(), all.end()}));
}

void require_words(Invocation const& invocation, std::size_t min_count, std::size_t max_count,
                   std::string const& expected) {
  if (invocation.words.size() < min_count) throw InputError("expected " + expected);
  if (invocation.words.size() > max_count) {
    throw InputError("expected " + expected + ", and then found " +
                     in_quotes(invocation.words[max_count]));
  }
}

void require_out_is_not_input(Invocation const& invocation, Path const& input) {
  auto const out = invocation.value("out");
  if (std::error_code error; out && equivalent(input, resolve_path(*out), error)) {
    throw InputError("--out would replace " + *out +
                     ", which this command reads; name another file");
  }
}

void print_report(std::span<Results const> runs, Format format) {
  print_to_stdout(render(runs, format, stdout_wants_colour()));
}

}  // namespace benchdock::host
