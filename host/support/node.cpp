// Makes Nodes from the values of flags, and reads Nodes of an expected kind.
#include "support/node.hpp"

#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

[[noreturn]] void raise_wrong_kind(Node const& node, std::string_view expected) {
  auto const wanted = "expected " + std::string(expected);
  switch (node.kind) {
    case Node::Kind::missing:
      throw Diagnostic(node.location, "the value is missing; " + wanted);
    case Node::Kind::scalar:
      throw Diagnostic(node.location, wanted + ", found " + in_quotes(node.text));
    default:
      throw Diagnostic(node.location,
                       wanted + ", found a " + (node.kind == Node::Kind::list ? "list" : "map"));
  }
}

/// Removes the quoted start of `text`, and returns what was inside the quotes.
std::string take_quoted(std::string_view& text, SourceLocation const& location) {
  char const quote = text[0];
  for (std::string inside;; inside += quote) {
    auto const close = text.find(quote, 1);
    if (close == std::string_view::npos) throw Diagnostic(location, "a quote is not closed");
    inside += text.substr(1, close - 1);
    text.remove_prefix(close + 1);
    if (!text.starts_with(quote)) return inside;
  }
}

}  // namespace

NodePtr flag_value(std::string const& name, std::string text) {
  return std::make_shared<Node>(
      Node{Node::Kind::scalar, {std::make_shared<Source>(Source{name})}, std::move(text)});
}

NodePtr flag_list(std::string const& name, std::string_view text) {
  Node list{Node::Kind::list, flag_value(name, "")->location};
  text = trim(text);
  if (text.starts_with('[') && text.ends_with(']')) text = trim(text.substr(1, text.size() - 2));
  auto const* const start = text.data();
  while (!text.empty()) {
    bool const is_quoted = text[0] == '"' || text[0] == '\'';
    auto rest = text;
    auto const inside = is_quoted ? take_quoted(rest, list.location) : "";
    auto const close = text.size() - rest.size();
    auto const end = std::min(text.find(',', close), text.size());
    auto const item = trim(text.substr(0, end));
    if (item.empty()) throw Diagnostic(list.location, "a value is missing between two commas");
    auto node = *flag_value(name, close == item.size() ? inside : std::string(item));
    node.location.offset = static_cast<std::uint32_t>(item.data() - start);
    node.location.length = static_cast<std::uint32_t>(item.size());
    list.items.push_back(std::make_shared<Node>(std::move(node)));
    text = trim(text.substr(std::min(end + 1, text.size())));
  }
  return std::make_shared<Node>(std::move(list));
}

std::string flag_item(std::string_view text) {
  if (!text.empty() && text == trim(text) &&
      text.find_first_of(",[{\"'") == std::string_view::npos) {
    return std::string(text);
  }
  std::string item = "\"";
  for (char const c : text) item.append(c == '"' ? 2 : 1, c);
  return item + '"';
}

std::string const& text_of(Node const& node, std::string_view expected) {
  if (node.kind != Node::Kind::scalar) raise_wrong_kind(node, expected);
  return node.text;
}

std::string const& word_of(Node const& node, std::string_view expected) {
  auto const& text = text_of(node, expected);
  if (trim(text).empty() || text.find('\0') != std::string::npos)
    throw Diagnostic(node.location,
                     "expected " + std::string(expected) + ", found " + in_quotes(text));
  return text;
}

std::vector<Field> const& fields_of(Node const& node, std::string_view expected) {
  if (node.kind != Node::Kind::map) raise_wrong_kind(node, expected);
  return node.fields;
}

std::vector<NodePtr> items_of(NodePtr const& node) {
  return node->kind == Node::Kind::list ? node->items : std::vector{node};
}

}  // namespace benchdock::host
