// From text to values, guided by the signature.
#include "planning/call_arguments.hpp"

#include <benchdock/abi.h>

#include "planning/manifest/yaml.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// With no kind to go by, 1 is an integer, while 1.0 and 1e6 are reals, as in NumPy.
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

CallArgument read_node(Node const& node, std::int32_t kind) {
  if (node.kind == Node::Kind::list) {
    CallArgument list;
    for (auto const& item : node.items) list.items.push_back(read_node(*item, kind));
    return list;
  }
  auto const& text = text_of(node, "a value, a list or a .npy file");
  if (kind == BD_TEXT || kind == BD_FUNCTION) return {text};
  if (lower(text).ends_with(".npy")) return {.npy_path = resolve_path(text)};
  if (kind == BD_BOOLEAN) return {read_boolean(node)};
  if (kind == BD_INTEGER) return {read_integer(node)};
  return {guess_scalar(node, kind == BD_NONE)};
}

}  // namespace

CallArgument read_argument(std::string const& text, SlotInfo const& slot) {
  try {
    if (text.empty() && slot.kind != BD_TEXT)
      throw InputError(slot.name + ": the value is missing");
    bool const is_yaml = text.find_first_of("\"'") == 0 ||
                         (trim(text).starts_with('[') && (slot.is_list || slot.kind != BD_TEXT));
    Diagnostics diagnostics;
    auto const node =
        is_yaml ? parse_yaml(text, slot.name, {}, diagnostics) : flag_value(slot.name, text);
    diagnostics.raise_if_any();
    return read_node(*node, slot.kind);
  } catch (Diagnostic const& diagnostic) {
    throw InputError(describe(diagnostic));
  }
}

}  // namespace benchdock::host
