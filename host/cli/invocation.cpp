// Parses one command's flags.
#include <boost/program_options.hpp>

#include "cli/command.hpp"
#include "support/error.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

namespace po = boost::program_options;

std::vector<po::option> parse_options(std::vector<Flag> const& flags,
                                      std::vector<std::string> const& arguments) {
  po::options_description description;
  for (auto const& flag : flags) {
    if (flag.value.empty()) {
      description.add_options()(flag.name.c_str(), "");
    } else {
      description.add_options()(flag.name.c_str(), po::value<std::string>(), "");
    }
  }
  // Abbreviated flags are not accepted, because a new flag could make an old script's abbreviation
  // ambiguous.
  namespace style = po::command_line_style;
  try {
    return po::command_line_parser(arguments)
        .options(description)
        .style(style::allow_long | style::long_allow_adjacent | style::long_allow_next)
        .allow_unregistered()
        .run()
        .options;
  } catch (po::error const& error) {
    throw InputError(error.what());
  }
}

/// Gives a value to each flag that may go without one, and does: true for a BOOL, and otherwise *.
/// Also joins a WORD for another program to its flag, if it looks like a flag and is none of ours.
std::vector<std::string> with_default_values(std::vector<Flag> const& flags,
                                             std::vector<std::string> arguments) {
  for (auto word = arguments.begin(); word != arguments.end() && *word != "--"; ++word) {
    auto const* const flag =
        word->starts_with("--") ? find_by_name(flags, word->substr(2)) : nullptr;
    if (flag == nullptr) continue;
    auto const next = word + 1 == arguments.end() ? "-" : lower(word[1]);
    if (flag->value == "WORD" && next.starts_with("--") &&
        find_by_name(flags, next.substr(2, next.find('=') - 2)) == nullptr) {
      *word += "=" + word[1];
      word = std::prev(arguments.erase(word + 1));
    } else if (flag->value == "BOOL" &&
               std::ranges::count(std::array{"true", "false", "yes", "no", "on", "off", "1", "0"},
                                  next) == 0) {
      *word += "=true";
    } else if (flag->value.starts_with('[') && flag->value.ends_with(']') &&
               (next.starts_with('-') || next.ends_with(".yaml") || next.ends_with(".yml"))) {
      *word += "=*";
    }
  }
  return arguments;
}

}  // namespace

std::optional<std::string> Invocation::value(std::string_view flag) const {
  auto const* const found = find_named(flags, flag);
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

std::vector<std::string> Invocation::values(std::string_view flag) const {
  std::vector<std::string> found;
  for (auto const& [name, text] : flags) {
    if (name == flag) found.push_back(text);
  }
  return found;
}

Invocation parse_invocation(Command const& command, std::vector<std::string> const& arguments) {
  std::vector<Flag> flags{{"help"}};
  std::vector<std::string> spellings;
  for (auto const& group : command.groups)
    std::ranges::copy(group.flags, std::back_inserter(flags));
  std::ranges::transform(flags, std::back_inserter(spellings),
                         [](Flag const& flag) { return "--" + flag.name; });
  auto const is_literal = [&](std::string const& word) {
    return std::find(std::ranges::find(arguments, "--"), arguments.end(), word) != arguments.end();
  };

  Invocation invocation{command.name};
  for (auto const& option : parse_options(flags, with_default_values(flags, arguments))) {
    auto const& token = option.original_tokens.at(0);
    auto const value = option.value.empty() ? "" : option.value[0];
    auto const* const flag = find_by_name(flags, option.string_key);
    if (option.position_key >= 0 && (!token.starts_with('-') || is_literal(token))) {
      invocation.words.push_back(token);
    } else if (token == "-h") {
      invocation.flags.emplace_back("help", "");
    } else if (flag == nullptr) {
      auto const spelled = token.substr(0, token.find('='));
      throw InputError(command.name + " has no flag " + in_quotes(spelled) +
                       suggest(spelled, spellings));
    } else if (!flag->value.empty() &&
               (value.empty() || (value.starts_with("--") && option.original_tokens.size() > 1))) {
      throw InputError("--" + flag->name + " needs a value: " + flag->value +
                       (value.empty() ? ""
                                      : "; if that is meant to be " + in_quotes(value) +
                                            ", write --" + flag->name + "=" + printable(value)));
    } else if (!flag->repeats && invocation.has(flag->name)) {
      throw InputError("--" + flag->name + " is given twice; keep one of them");
    } else {
      invocation.flags.emplace_back(flag->name, value);
    }
  }
  return invocation;
}

}  // namespace benchdock::host
