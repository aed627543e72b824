// A value as the user wrote it, in a manifest or a flag: a tree of text, with source locations. It
// has no type until a reader such as read_integer gives it one.
#pragma once

#include "support/diagnostics.hpp"

namespace benchdock::host {

struct Node;
using NodePtr = std::shared_ptr<Node const>;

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

/// The value of a flag. `name` stands for its place.
NodePtr flag_value(std::string const& name, std::string text);

/// The same, cut at commas. Brackets around the list and quotes around an item are dropped. Inside
/// quotes, a doubled one stands for itself.
NodePtr flag_list(std::string const& name, std::string_view text);

/// The text as one item that flag_list reads back, and that does not look like a range.
std::string flag_item(std::string_view text);

/// Each throws a Problem, which says that `expected` was, for a node of another kind.
std::string const& text_of(Node const& node, std::string_view expected);
std::vector<Field> const& fields_of(Node const& node, std::string_view expected);

/// A list's items; any other value is a list of one.
std::vector<NodePtr> items_of(NodePtr const& node);

}  // namespace benchdock::host
