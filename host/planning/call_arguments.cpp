// Converts the text of a call's arguments to values, by the types that the op declares.
#include "planning/call_arguments.hpp"

#include <algorithm>

#include <benchdock/value.hpp>

#include "planning/manifest/yaml.hpp"
#include "planning/separators.hpp"
#include "support/escape.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Infers a scalar's type from its text, for an argument whose kind does not decide it. As in
/// NumPy, 1 is an integer, while 1.0 and 1e6 are reals.
Scalar guess_scalar(Node const& node, bool may_be_text) {
  auto const word = lower(node.text);
  if (word == "true" || word == "false") return word == "true";
  try {
    bool const is_real = !word.starts_with("0x") && word.find_first_of(".en") != std::string::npos;
    return is_real ? Scalar(read_real(node)) : Scalar(read_integer(node));
  } catch (Diagnostic const&) {
    if (word == "nan" || word == ".nan") return std::numeric_limits<double>::quiet_NaN();
    if (may_be_text) return node.text;
    throw;
  }
}

CallArgument read_node(Node const& node, std::int32_t kind, Diagnostics& diagnostics) {
  if (node.kind == Node::Kind::list) {
    if (kind != BD_TEXT && kind != BD_FUNCTION)
      check_commas(node.items, kind == BD_REAL, diagnostics);
    CallArgument list;
    for (auto const& item : node.items) list.items.push_back(read_node(*item, kind, diagnostics));
    return list;
  }
  auto const& text = text_of(node, "a value, a list or a .npy file");
  if (kind == BD_TEXT || kind == BD_FUNCTION) return {text};
  if (lower(text).ends_with(".npy")) return {.npy_path = resolve_path(text)};
  if (kind == BD_BOOLEAN) return {read_boolean(node)};
  if (kind == BD_INTEGER) {
    check_point(node, diagnostics);
    return {read_integer(node)};
  }
  return {guess_scalar(node, kind == BD_NONE)};
}

void require_slot(OpInfo const& op, std::vector<SlotInfo> const& slots, char const* role,
                  std::string const& name) {
  if (find_by_name(slots, name) != nullptr) return;
  throw InputError(op.name + " has no " + role + " " + in_quotes(name) +
                   suggest(name, names_of(slots)));
}

CallArgument read_argument(std::string const& text, SlotInfo const& slot,
                           Diagnostics& diagnostics) {
  try {
    if (text.empty() && slot.kind != BD_TEXT)
      throw InputError(slot.name + ": the value is missing");
    bool const is_yaml = text.find_first_of("\"'") == 0 ||
                         (trim(text).starts_with('[') && (slot.is_list || slot.kind != BD_TEXT));
    auto const node =
        is_yaml ? parse_yaml(text, slot.name, {}, diagnostics) : flag_value(slot.name, text);
    diagnostics.raise_if_any();
    auto argument = read_node(*node, slot.kind, diagnostics);
    diagnostics.raise_if_any();
    return argument;
  } catch (Diagnostic const& diagnostic) {
    throw InputError(describe(diagnostic));
  }
}

}  // namespace

Named<CallArgument> read_call_arguments(OpInfo const& op, std::span<std::string const> words,
                                        Diagnostics& diagnostics) {
  Named<CallArgument> arguments;
  for (auto const& word : words) {
    auto const equals = word.find('=');
    if (equals == std::string::npos)
      throw InputError("expected NAME=VALUE, found " + in_quotes(word));
    auto const name = word.substr(0, equals);
    require_slot(op, op.arguments, "argument", name);
    if (find_named(arguments, name) != nullptr)
      throw InputError("the argument " + name + " is given twice");
    arguments.emplace_back(name, read_argument(word.substr(equals + 1),
                                               *find_by_name(op.arguments, name), diagnostics));
  }
  for (auto const& slot : op.arguments) {
    if (slot.required && find_named(arguments, slot.name) == nullptr) {
      throw InputError(op.name + " needs the argument " + slot.name + ", " + slot.type + ": " +
                       slot.doc);
    }
  }
  return arguments;
}

Named<std::string> read_call_files(OpInfo const& op, std::vector<std::string> const& outs) {
  Named<std::string> files;
  for (auto const& out : outs) {
    auto const equals = out.find('=');
    bool const is_named = equals < out.find('/');
    if (!is_named && op.outputs.size() != 1) {
      throw InputError("--out needs NAME=FILE.npy, as the outputs of " + op.name + " are " +
                       join(names_of(op.outputs), ", "));
    }
    auto const selector = is_named ? out.substr(0, equals) : op.outputs[0].name;
    // The parts of a stream have their own names, which are not known until the op runs. So the
    // output's name is checked here only if the op returns no stream.
    if (std::ranges::count(op.outputs, detail::kind_name(BD_STREAM), &SlotInfo::type) == 0) {
      require_slot(op, op.outputs, "output", selector.substr(0, selector.find('.')));
    }
    auto const path = resolve_path(is_named ? out.substr(equals + 1) : out).string();
    require_writable(path);
    if (std::ranges::any_of(files, [&](auto const& file) { return file.second == path; })) {
      throw InputError("--out names " + path + " twice");
    }
    files.emplace_back(selector, path);
  }
  return files;
}

}  // namespace benchdock::host
