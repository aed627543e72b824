// Turns a Reproduction into a `benchdock run` command line.
#include "cli/repeat.hpp"

#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {

std::string repeat_command(Reproduction const& reproduction) {
  std::vector<std::string> words;
  if (!reproduction.needs_workers) words.emplace_back("gdb --args");
  auto const add = [&](std::string const& flag, std::string const& value) {
    words.push_back(flag + " " + shell_word(value));
  };
  // The variables go through env, not --env, because the loader reads some of them only at
  // start-up.
  if (!reproduction.variables.empty() || !reproduction.folder.empty()) words.emplace_back("env");
  if (!reproduction.folder.empty()) add("--chdir", reproduction.folder);
  for (auto const& [name, value] : reproduction.variables)
    words.push_back(shell_word(std::string(name).append("=").append(value)));
  if (!reproduction.command.empty())
    return join(words, " ") + " " + shell_words(reproduction.command);
  words.push_back(shell_word(own_executable().string()) +
                  (reproduction.needs_workers ? " run" : " run --in-process"));

  for (auto const& file : reproduction.plugin_files) add("--plugin", file);
  for (auto const& folder : reproduction.plugin_path) add("--plugin-path", folder);
  add("--filter", reproduction.case_name);
  for (auto const& [name, value] : reproduction.params)
    add("--set", name + "=" + flag_item(to_text(value)));
  for (auto const& [name, text] : changed_settings(reproduction.settings)) {
    if (name != "env") add("--" + flag_of(name), text);
  }
  return join(words, " ");
}

}  // namespace benchdock::host
