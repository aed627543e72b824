// Generates the completion scripts for bash and zsh.
#include <fmt/format.h>

#include "cli/help.hpp"
#include "report/report.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Returns the choices in a usage such as "[plugins|ops|cases]", separated by spaces. Returns an
/// empty string if the usage has no fixed set of choices.
std::string choices_in(std::string usage) {
  if (usage == "FORMAT") {
    auto const formats = names(Format{});
    return join({formats.begin(), formats.end()}, " ");
  }
  if (usage == "BOOL") return "true false";
  if (usage.find('|') == std::string::npos || lower(usage) != usage) return {};
  std::erase_if(usage, [](char c) { return c == '[' || c == ']'; });
  return join(split(usage, '|'), " ");
}

bool takes_manifest(std::string const& usage) {
  return usage.find("MANIFEST") != std::string::npos;
}

/// Prints the names of the manifests. Each is indented by two spaces in the listing.
constexpr char const* manifest_names =
    R"sh(benchdock list manifests 2>/dev/null | sed -n 's/^  \([[:alnum:]_.:-]\{1,\}\) .*/\1/p')sh";

std::string bash_action(std::string const& usage) {
  return takes_manifest(usage) ? "wants_manifest=1" : "words='" + choices_in(usage) + "'";
}

std::string zsh_action(std::string const& usage) {
  if (takes_manifest(usage)) return "_benchdock_manifests";
  auto const choices = choices_in(usage);
  return !choices.empty() ? "(" + choices + ")" : usage == "DIR" ? "_files -/" : "_files";
}

std::string zsh_text(std::string_view text) {
  std::string escaped;
  for (char const c : text) (escaped += c == '[' || c == ']' || c == ':' ? "\\" : "") += c;
  return escaped;
}

}  // namespace

std::string bash_completion() {
  std::string cases;
  for (auto const& command : all_commands()) {
    std::string flags = "--help";
    std::string values;
    for (auto const& group : command.groups) {
      for (auto const& flag : group.flags) {
        flags += " --" + flag.name;
        if (!flag.value.empty())
          values += fmt::format("      --{}) {} ;;\n", flag.name, bash_action(flag.value));
      }
    }
    cases += fmt::format(
        "    {}) case $previous in\n{}      *) [[ $current == -* ]] && words='{}' || {} "
        ";;\n    esac ;;\n",
        command.name, values, flags, bash_action(command.words));
  }
  return fmt::format(R"sh(_benchdock() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words= wants_manifest=
  ((COMP_CWORD == 1)) && words='{} --help --version' || case ${{COMP_WORDS[1]}} in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  [[ $wants_manifest || $previous == : ]] || return 0
  # bash splits PLUGIN:NAME at the colon, and completes only what follows it.
  local typed=${{COMP_LINE:0:COMP_POINT}}
  typed=${{typed##*[ =]}}
  compopt -o filenames 2>/dev/null
  mapfile -t COMPREPLY < <(compgen -f -- "$typed"; compgen -W "$({})" -- "$typed")
  [[ $typed != *:* || $COMP_WORDBREAKS != *:* ]] || COMPREPLY=("${{COMPREPLY[@]#*:}}")
}}
complete -o default -F _benchdock benchdock
)sh",
                     join(names_of(all_commands()), " "), cases, manifest_names);
}

std::string zsh_completion() {
  std::string summaries;
  std::string cases;
  for (auto const& command : all_commands()) {
    summaries += "    " + shell_word(command.name + ":" + command.summary) + "\n";
    cases += "  " + command.name + ") _arguments --help \\\n";
    for (auto const& group : command.groups) {
      for (auto const& flag : group.flags) {
        auto const value =
            flag.value.empty() ? "" : ":" + zsh_text(flag.value) + ":" + zsh_action(flag.value);
        cases += "    " +
                 shell_word(fmt::format("{}--{}[{}]{}", flag.repeats ? "*" : "", flag.name,
                                        zsh_text(flag.doc), value)) +
                 " \\\n";
      }
    }
    cases += "    " + shell_word("*:argument:" + zsh_action(command.words)) + " ;;\n";
  }
  return fmt::format(R"sh(#compdef benchdock
_benchdock_manifests() {{
  compadd -- $({})
  _files
}}
if ((CURRENT == 2)); then
  local -a subcommands=(
{}  )
  _describe command subcommands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)sh",
                     manifest_names, summaries, cases);
}

}  // namespace benchdock::host
