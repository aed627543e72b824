// A Node is a value as the user wrote it in a manifest or a flag: a tree of text, with source
// locations. It has no type until a reader such as read_integer gives it one.
#pragma once

#include "support/diagnostics.hpp"

namespace benchdock::host {

struct Node;
using NodePtr = std::shared_ptr<Node const>;

/// One key of a map, with its value.
struct Field {
  NodePtr key;
  NodePtr value;
};

struct Node {
  enum class Kind { missing, scalar, list, map };

  Kind kind = Kind::missing;
  SourceLocation location;
  std::string text;
  std::vector<NodePtr> items;
  std::vector<Field> fields;
};

/// Makes a scalar Node from a flag's value. Diagnostics show `name` as its source location.
NodePtr flag_value(std::string const& name, std::string text);

/// Like flag_value, but splits the text at commas to make a list. Brackets around the list and
/// quotes around an item are dropped. Inside quotes, a doubled quote stands for one quote.
NodePtr flag_list(std::string const& name, std::string_view text);

/// Quotes the text, if necessary, so that flag_list reads it back as one item, and --set does not
/// take it for a range.
std::string flag_item(std::string_view text);

/// These return a scalar's text and a map's fields. For a node of another kind, they throw a
/// Diagnostic that says "expected ", followed by `expected`.
std::string const& text_of(Node const& node, std::string_view expected);
std::vector<Field> const& fields_of(Node const& node, std::string_view expected);

/// Like text_of, for a name, a path or a command: it also refuses blank text, and a NUL.
std::string const& word_of(Node const& node, std::string_view expected);

/// Returns a list's items. Any other node is treated as a list of one item.
std::vector<NodePtr> items_of(NodePtr const& node);

}  // namespace benchdock::host
