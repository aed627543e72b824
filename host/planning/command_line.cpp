// Quoting follows the Shell Command Language of POSIX.
#include "planning/command_line.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/words.hpp"

namespace benchdock::host {
namespace {

std::string variable_name(std::size_t index) {
  return "BENCHDOCK_VALUE_" + std::to_string(index + 1);
}

/// Follows a shell script's quotes and brackets, to tell what surrounds each place in it.
class ShellContext {
 public:
  /// Steps over the token at the start of `text`, and returns its length.
  std::size_t step(std::string_view text) {
    char const c = text[0];
    if (is_in('\'')) {
      if (c == '\'') open_.pop_back();
      return 1;
    }
    // ${NAME} is the shell's own.
    if (c == '\\' || text.starts_with("${")) return 2;
    if (text.starts_with("$((")) {
      open_ += "+(";
      return 3;
    }
    if (text.starts_with("$(")) {
      open_ += '(';
      return 2;
    }
    bool const closes = c == ')' ? is_in('(') || is_in('+') : (c == '"' || c == '`') && is_in(c);
    if (closes) {
      open_.pop_back();
    } else if (c == '"' || c == '`' || (!is_in('"') && (c == '\'' || c == '('))) {
      open_ += c;
    }
    return 1;
  }

  bool is_in(char bracket) const { return open_.ends_with(bracket); }
  bool is_in_arithmetic() const { return open_.find('+') != std::string::npos; }

 private:
  std::string open_;  // the opening characters; + stands for arithmetic
};

std::string reference_to(std::size_t index, Params const& params, ShellContext const& context) {
  auto const name = variable_name(index);
  if (context.is_in('\'')) return "'\"$" + name + "\"'";
  // This is one word both inside and outside double quotes.
  if (!context.is_in_arithmetic()) return "${" + name + "+\"$" + name + "\"}";
  auto const& [param, value] = params[index];
  if (!std::holds_alternative<std::int64_t>(value))
    throw InputError("{" + param +
                     "} is in the shell's arithmetic, so its values must be whole numbers");
  return "${" + name + "}";
}

/// Runs the script in $1, and fails if any but the last command of a pipeline has failed. /bin/sh
/// cannot tell that, and the option pipefail would change what `&&` and `if` go on to run. Code 141
/// is from SIGPIPE, as in `yes | head`.
constexpr char const* pipeline_watcher = R"sh(benchdock_note() {
  while (($# > 1)); do (($1 == 0 || $1 == 141)) || benchdock_inner=$1; shift; done
}
trap 'benchdock_note "${PIPESTATUS[@]}"' DEBUG
eval "set --; $1
benchdock_last=\$?"
((benchdock_last == 0 && benchdock_inner != 0)) || exit "${benchdock_last:-2}"
echo "a command within a pipeline has failed" >&2
exit "$benchdock_inner")sh";

std::string shell_script(std::string_view text, Params const& params) {
  std::string script;
  ShellContext context;
  while (!text.empty()) {
    auto const param = placeholder_at(text, params);
    auto const length =
        param ? params[*param].first.size() + 2 : std::min(context.step(text), text.size());
    script += param ? reference_to(*param, params, context) : std::string(text.substr(0, length));
    text.remove_prefix(length);
  }
  return script;
}

}  // namespace

std::vector<std::string> split_command(std::string_view text) {
  std::vector<std::string> words;
  for (auto& word : scan_words(text)) words.push_back(std::move(word.text));
  if (words.empty()) throw InputError("expected a command, found nothing");
  return words;
}

std::string find_shell_operator(std::string_view text) {
  for (auto const& word : scan_words(text)) {
    if (!word.has_quotes && (word.text.find_first_of("|&<>") == 0 || word.text.starts_with("2>") ||
                             word.text.ends_with(';')))
      return word.text;
  }
  return "";
}

bool has_pipeline(std::string_view script) {
  for (ShellContext context; !script.empty();) {
    bool const is_or = script.starts_with("||");
    if (script[0] == '|' && !is_or && !context.is_in('\'') && !context.is_in('"') &&
        !context.is_in_arithmetic())
      return true;
    script.remove_prefix(is_or ? 2 : std::min(context.step(script), script.size()));
  }
  return false;
}

bool starts_with_assignment(std::string_view text) {
  auto const first = split_command(text).front();
  auto const name = first.substr(0, first.find('='));
  return name.size() < first.size() && !name.empty() &&
         std::ranges::all_of(
             name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

std::vector<std::string> command_words(std::string_view text, Params const& params, bool uses_shell,
                                       bool checks_pipelines) {
  if (text.empty()) return {};
  if (uses_shell && checks_pipelines)
    return {"bash", "--posix",        "-O", "xpg_echo",
            "-c",   pipeline_watcher, "sh", shell_script(text, params)};
  if (uses_shell) return {"/bin/sh", "-c", shell_script(text, params)};
  auto words = split_command(text);
  for (auto& word : words) word = fill_in(word, params);
  return words;
}

Named<std::string> shell_variables(Params const& params) {
  Named<std::string> variables;
  for (auto const& [name, value] : params)
    variables.emplace_back(variable_name(variables.size()), to_text(value));
  return variables;
}

std::vector<std::string> loose_words(std::string text) {
  std::ranges::replace_if(
      text,
      [](char c) { return std::string_view("\t\n'\"`()|&;<>=").find(c) != std::string_view::npos; },
      ' ');
  auto words = split(text, ' ');
  std::erase(words, "");
  return words;
}

}  // namespace benchdock::host
