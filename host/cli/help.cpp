// Generates the --help texts and the man page.
#include "cli/help.hpp"

#include <fmt/format.h>

#include "cli/columns.hpp"

namespace benchdock::host {
namespace {

constexpr char const* tagline = "is this faster, and is it still right?";

Named<std::string> exit_code_rows() {
  return {{"0", "all well; skipped instances are no failure"},
          {"1",
           "an instance failed, compare gave no ratio, an op refused its arguments, a plugin is "
           "not valid, a shard is "
           "missing, or results could not be written"},
          {"2",
           "a bad command line, manifest or file, a named plugin that cannot be loaded, or a "
           "selection that matches nothing"},
          {"3", "compare gave a verdict that fail_on lists, or an expectation was missed"},
          {"128+N", "interrupted by signal N; what was finished is saved"}};
}

std::string usage_of(Command const& command) {
  return fmt::format("benchdock {} {}{}", command.name, command.words,
                     command.groups.empty() ? "" : " [FLAG...]");
}

Named<std::string> flag_rows(FlagGroup const& group) {
  Named<std::string> rows;
  for (auto const& flag : group.flags)
    rows.emplace_back(flag_usage(flag), flag.doc + (flag.repeats ? "; may be repeated" : ""));
  return rows;
}

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (char const c : text) escaped += c == '-' ? "\\-" : c == '\\' ? "\\e" : std::string(1, c);
  return escaped;
}

std::string roff_rows(Named<std::string> const& rows) {
  std::string text;
  for (auto const& [name, doc] : rows)
    text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(name), roff(doc));
  return text;
}

}  // namespace

std::string program_help() {
  Named<std::string> commands;
  for (auto const& command : all_commands()) commands.emplace_back(command.name, command.summary);
  return fmt::format(
      "benchdock: {}\n\nUsage: benchdock COMMAND [ARGUMENT...]\n       benchdock COMMAND --help\n  "
      "     benchdock --version\n\n"
      "Commands:\n{}\nExit codes:\n{}",
      tagline, two_columns(commands), two_columns(exit_code_rows()));
}

std::string command_help(Command const& command) {
  auto text = fmt::format("Usage: {}\n\n{}\n", usage_of(command),
                          wrapped(command.summary + ". " + command.details));
  for (auto const& group : command.groups)
    text += "\n" + group.title + ":\n" + two_columns(flag_rows(group));
  return text;
}

std::string man_page() {
  auto text = fmt::format(
      ".TH BENCHDOCK 1 \"\" \"benchdock {}\" \"User Commands\"\n.SH NAME\nbenchdock \\- {}\n.SH "
      "SYNOPSIS\n.nf\n",
      BENCHDOCK_VERSION, tagline);
  for (auto const& command : all_commands()) text += roff(usage_of(command)) + "\n";
  text += ".fi\n.SH COMMANDS\n";
  // A group of flags that several commands share is printed only under the first of them.
  Named<Named<std::string>> explained;
  for (auto const& command : all_commands()) {
    text +=
        fmt::format(".SS {}\n{}\n", command.name, roff(command.summary + ". " + command.details));
    for (auto const& group : command.groups) {
      auto const rows = flag_rows(group);
      auto const first =
          std::ranges::find(explained, rows, [](auto const& item) { return item.second; });
      text += first != explained.end()
                  ? fmt::format(".PP\n{}: as for \\fB{}\\fR.\n", group.title, first->first)
                  : fmt::format(".PP\n{}:\n{}", group.title, roff_rows(rows));
      explained.emplace_back(command.name, rows);
    }
  }
  return text + ".SH ENVIRONMENT\n" +
         roff_rows(
             {{"BENCHDOCK_PLUGIN_PATH", "folders to look for plugins in, separated by colons"},
              {"NO_COLOR", "if it is set, tables have no colour"},
              {"XDG_CACHE_HOME", "where builds and state.cache_dir() lie; ~/.cache by default"}}) +
         ".SH EXIT STATUS\n" + roff_rows(exit_code_rows());
}

}  // namespace benchdock::host
