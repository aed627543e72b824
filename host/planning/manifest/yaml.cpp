// Builds a tree of Nodes from yaml-cpp's parser events, and enforces the limits on size and depth.
#include "planning/manifest/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "planning/manifest/prescan.hpp"
#include "support/encoding.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(std::shared_ptr<Source const> source, Diagnostics& diagnostics)
      : source_(std::move(source)), diagnostics_(diagnostics) {}

  NodePtr root() const {
    return root_ ? root_ : std::make_shared<Node>(Node{.location = {source_}});
  }

  SourceLocation location_of(YAML::Mark const& mark, std::size_t length = 1) const {
    return {source_, static_cast<std::uint32_t>(std::max(mark.pos, 0)),
            static_cast<std::uint32_t>(std::max(mark.line, 0)), static_cast<std::uint32_t>(length)};
  }

  Diagnostic stray_text() const {
    return {document_, "this is not valid YAML: expected no more here"};
  }

  void OnDocumentStart(YAML::Mark const& mark) override { document_ = location_of(mark, 3); }
  void OnDocumentEnd() override {}

  void OnNull(YAML::Mark const& mark, YAML::anchor_t anchor) override {
    if (open_.empty()) return;
    Node node{.location = location_of(mark)};
    // yaml-cpp gives an absent value the position of the next token. If that token is on another
    // line, the key's location is used instead.
    auto const& parent = *open_.back().node;
    if (parent.kind == Node::Kind::map && parent.items.size() % 2 == 1) {
      auto const& key = parent.items.back()->location;
      if (key.line != node.location.line) node.location = key;
    }
    auto const rest =
        std::string_view(source_->text)
            .substr(std::min<std::size_t>(node.location.offset, source_->text.size()), 5);
    auto const word = rest.substr(0, rest.find_first_of(" \t\n,]}"));
    if (word == "~" || lower(word) == "null")
      node = {Node::Kind::scalar, node.location, std::string(word)};
    finish({std::make_shared<Node>(std::move(node)), anchor});
  }

  void OnScalar(YAML::Mark const& mark, std::string const& tag, YAML::anchor_t anchor,
                std::string const& text) override {
    auto const quotes = tag == "!" ? 2 : 0;
    finish({std::make_shared<Node>(
                Node{Node::Kind::scalar, location_of(mark, text.size() + quotes), text}),
            anchor});
  }

  void OnAlias(YAML::Mark const& mark, YAML::anchor_t anchor) override {
    auto const found = anchors_.find(anchor);
    if (found == anchors_.end())
      throw Diagnostic(location_of(mark), "an alias inside its own anchor");
    count(found->second.nodes, found->second.levels, location_of(mark));
    attach(found->second);
  }

  void OnSequenceStart(YAML::Mark const& mark, std::string const& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::list, mark, anchor);
  }
  void OnMapStart(YAML::Mark const& mark, std::string const& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Node::Kind::map, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override {
    pair_up(*open_.back().node);
    close();
  }

 private:
  struct Built {
    std::shared_ptr<Node> node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::size_t nodes = 1;
    std::size_t levels = 0;
  };

  void count(std::size_t nodes, std::size_t levels, SourceLocation const& location) {
    if (root_)
      throw Diagnostic(document_,
                       "a second document; a manifest has one, and may `include` others");
    nodes_ += nodes;
    if (nodes_ > max_nodes) throw too_many_nodes(location);
    if (open_.size() + levels > max_levels) throw too_deep(location);
  }

  void open(Node::Kind kind, YAML::Mark const& mark, YAML::anchor_t anchor) {
    count(0, 1, location_of(mark));
    open_.push_back({std::make_shared<Node>(Node{kind, location_of(mark)}), anchor, 1, 1});
  }

  void close() {
    auto const built = std::move(open_.back());
    open_.pop_back();
    finish(built);
  }

  void finish(Built const& built) {
    count(1, 0, built.node->location);
    if (built.anchor != YAML::NullAnchor) anchors_[built.anchor] = built;
    attach(built);
  }

  void attach(Built const& built) {
    if (open_.empty()) {
      root_ = built.node;
      return;
    }
    auto& parent = open_.back();
    parent.node->items.push_back(built.node);
    parent.nodes += built.nodes;
    parent.levels = std::max(parent.levels, built.levels + 1);
  }

  /// Turns a map's items, which arrive as alternating keys and values, into fields. It also applies
  /// `<<` merges, and reports repeated keys.
  void pair_up(Node& map) {
    auto const items = std::exchange(map.items, {});
    std::map<std::string_view, std::uint32_t> lines;
    std::vector<NodePtr> merged;
    for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
      auto const& key = *items[i];
      if (key.kind != Node::Kind::scalar) {
        diagnostics_.add(key.location, "expected a name as the key");
      } else if (key.text == "<<") {
        std::ranges::copy(items[i + 1]->kind == Node::Kind::list ? items[i + 1]->items
                                                                 : std::vector{items[i + 1]},
                          std::back_inserter(merged));
      } else if (auto const [first, is_new] = lines.emplace(key.text, key.location.line); is_new) {
        map.fields.push_back({items[i], items[i + 1]});
      } else {
        diagnostics_.add(key.location,
                         "the key " + in_quotes(key.text) + " is repeated from line " +
                             std::to_string(first->second + 1) + "; keep one of them");
      }
    }
    for (auto const& other : merged) {
      diagnostics_.attempt([&] {
        for (auto const& field : fields_of(*other, "a map to merge with <<")) {
          if (lines.emplace(field.key->text, 0).second) map.fields.push_back(field);
        }
      });
    }
  }

  std::shared_ptr<Source const> source_;
  Diagnostics& diagnostics_;
  std::vector<Built> open_;
  std::map<YAML::anchor_t, Built> anchors_;
  std::size_t nodes_ = 0;
  SourceLocation document_;
  NodePtr root_;
};

}  // namespace

NodePtr parse_yaml(std::string_view bytes, std::string name, Path folder,
                   Diagnostics& diagnostics) {
  auto const source = std::make_shared<Source const>(
      Source{std::move(name), normalise_text(bytes), std::move(folder)});
  auto const suspect = prescan(source);
  TreeBuilder builder(source, diagnostics);
  try {
    std::istringstream stream(source->text);
    YAML::Parser parser(stream);
    // After a stray comma, yaml-cpp yields empty documents forever, so the loop has a limit.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents == 2) throw builder.stray_text();
    }
  } catch (YAML::Exception const& error) {
    auto const location = builder.location_of(error.mark);
    if (suspect && suspect->location.line <= location.line) throw Diagnostic(*suspect);
    throw Diagnostic(location, "this is not valid YAML: " + printable(error.msg));
  }
  return builder.root();
}

}  // namespace benchdock::host
