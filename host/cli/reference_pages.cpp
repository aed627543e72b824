// A test holds the files in docs/reference to what these functions write.
#include "cli/reference_pages.hpp"

#include <fmt/format.h>

#include <map>

#include "cli/help.hpp"
#include "engine/manifest_schema.hpp"
#include "model/settings.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string escaping(std::string_view text, std::string_view marks) {
  std::string escaped;
  for (char const c : text) {
    if (marks.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string code_cell(std::string_view text) { return "`" + escaping(text, "|") + "`"; }
std::string prose_cell(std::string_view text) { return escaping(text, "|*<"); }

std::string page_opening(std::string_view title, std::string_view kind, std::string_view summary) {
  return fmt::format("<!-- benchdock generate {} writes this page. -->\n# {}\n\n{}\n", kind, title,
                     summary);
}

std::string flag_table_rows(FlagGroup const& group) {
  std::string rows;
  for (auto const& flag : group.flags)
    rows += fmt::format("| {}{} | {} |\n", code_cell(flag_usage(flag)),
                        flag.repeats ? ", repeatable" : "", prose_cell(flag.doc));
  return rows;
}

std::string settings_sentence(FlagGroup const& group) {
  if (group.flags.size() == all_settings().size()) return "It takes every [setting](settings.md).";
  return "It takes the [settings](settings.md) `--" + join(names_of(group.flags), "`, `--") + "`.";
}

}  // namespace

std::string commands_page() {
  auto page = page_opening("Commands", "commands",
                           "`benchdock COMMAND --help` and `man benchdock` give the same. "
                           "[The command line](command-line.md) has the rules that they share.");
  std::map<std::string, std::string> first_users;  // by the rows of a group of flags
  for (auto const& command : all_commands()) {
    std::vector<std::string> sentences{command.summary + "."};
    if (!command.details.empty()) sentences.push_back(prose_cell(command.details));
    std::string rows;
    for (auto const& group : command.groups) {
      if (group.title == "Settings") {
        sentences.push_back(settings_sentence(group));
        continue;
      }
      auto const [first, is_new] = first_users.try_emplace(flag_table_rows(group), command.name);
      rows += is_new ? first->first
                     : fmt::format("| `--{0}` | as for [`{1}`](#{1}) |\n",
                                   join(names_of(group.flags), "`, `--"), first->second);
    }
    page += fmt::format("\n## {0}\n\n`benchdock {0} {1}`\n\n{2}\n", command.name, command.words,
                        join(sentences, " "));
    if (!rows.empty()) page += "\n| Flag | Meaning |\n|---|---|\n" + rows;
  }
  return page;
}

std::string settings_page() {
  auto page = page_opening(
      "Settings", "settings",
      "A setting stands under `settings` in a [manifest](manifests.md#settings), or is given as a "
      "flag.\n\n| Setting | Flag | Default | Meaning |\n|---|---|---|---|");
  for (auto const& setting : all_settings())
    page +=
        fmt::format("| `{}` | {} | {} | {} |\n", setting.name,
                    code_cell(flag_usage({flag_of(setting.name), std::string(setting.value_name)})),
                    prose_cell(setting.show({})), prose_cell(setting.doc));
  return page;
}

std::string manifest_keys_page() {
  auto page = page_opening("Manifest keys", "manifest-keys",
                           "[Manifests](manifests.md) says how values are read. The keys under "
                           "`settings` are the [settings](settings.md).");
  for (auto const& [place, keys] : manifest_keys_by_place()) {
    page += "\n## " + place + "\n\n| Key | Meaning |\n|---|---|\n";
    for (auto const& [name, doc] : keys)
      page += fmt::format("| `{}` | {} |\n", name, prose_cell(doc));
  }
  return page;
}

}  // namespace benchdock::host
