// Makes one pass over a manifest's characters. It is not a YAML parser: it tracks only enough
// syntax, such as quotes, comments and brackets, to count nodes and spot common mistakes.
#include "planning/manifest/prescan.hpp"

#include "support/escape.hpp"

namespace benchdock::host {
namespace {

bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

void require_text(SourceLocation at) {
  std::string_view const text = at.source->text;
  while (at.offset < text.size()) {
    auto const byte = static_cast<unsigned char>(text[at.offset]);
    auto const length = byte < 0x80 ? 1 : character_length(text.substr(at.offset));
    if (length == 0)
      throw Diagnostic(at, "this is not UTF-8 or UTF-16 text; save the file as UTF-8");
    if (byte < ' ' && byte != '\n' && byte != '\t') {
      throw Diagnostic(at, "a manifest cannot hold a control character");
    }
    at.line += byte == '\n';
    at.offset += length;
  }
}

class Prescanner {
 public:
  explicit Prescanner(std::shared_ptr<Source const> const& source)
      : text_(source->text), at_{source} {}

  std::optional<Diagnostic> run() {
    for (; at_.offset < text_.size(); ++at_.offset) {
      step(text_[at_.offset]);
      if (nodes_ > max_nodes) throw too_many_nodes(at_);
      if (depth_ > max_levels) throw too_deep(at_);
    }
    return suspect_;
  }

 private:
  void step(char c) {
    if (c == '\n') {
      ++at_.line;
      if (depth_ == 0) previous_ = '\n';
    } else if (c == '\t' && previous_ == '\n' && !is_one_of(peek(), "\n#")) {
      suspect("a tab in the indentation; YAML is indented with spaces");
    } else if (c == '#' && (at_.offset == 0 || is_one_of(text_[at_.offset - 1], " \t\n"))) {
      at_.offset = std::min(text_.find('\n', at_.offset), text_.size()) - 1;
    } else if (text_.substr(at_.offset).starts_with("\u00A0") &&
               (starts_value() || is_one_of(text_[at_.offset - 1], ":-"))) {
      throw Diagnostic(at_,
                       "a no-break space, as in text copied from a web page; type a plain space");
    } else if (c != ' ' && c != '\t') {
      previous_ = is_indicator(c) ? ',' : starts_value() ? start_value(c) : 'a';
    }
  }

  bool starts_value() const { return previous_ == '\n' || previous_ == ','; }
  char peek() const { return at_.offset + 1 < text_.size() ? text_[at_.offset + 1] : '\n'; }

  /// Returns whether `c` is YAML punctuation that comes before a value, such as `:`, `-` or `[`. It
  /// also updates the bracket depth and the count of nodes.
  bool is_indicator(char c) {
    bool const spaced = is_one_of(peek(), " \t\n");
    if (c == ':' && (spaced || previous_ == '"')) {
      nodes_ += depth_ == 0 ? 2 : 1;
    } else if ((c == ',' && depth_ > 0) || (c == '-' && spaced && starts_value())) {
      ++nodes_;
    } else if ((c == '[' || c == '{') && (starts_value() || depth_ > 0)) {
      nodes_ += !is_one_of(peek(), "]}");
      ++depth_;
    } else {
      depth_ -= (c == ']' || c == '}') && depth_ > 0;
      return false;
    }
    return true;
  }

  /// Handles the first character of a value, skipping over a quoted string, an anchor or an alias.
  /// Returns the new value for `previous_`.
  char start_value(char c) {
    if (c == '"' || c == '\'') {
      skip_quoted(c);
      return '"';
    }
    if (c != '&' && c != '*') return 'a';
    auto const end = std::min(text_.find_first_of(" \t\n,[]{}", at_.offset), text_.size());
    auto const name = text_.substr(at_.offset + 1, end - at_.offset - 1);
    if (c == '&') anchors_.insert(name);
    if (c == '*' && !anchors_.contains(name)) {
      suspect(
          "a value that starts with * is an alias, and no anchor has this name; "
          "for a glob, put it in quotes: \"*" +
          printable(name.substr(0, 80)) + "\"");
    }
    at_.offset = end - 1;
    return c == '&' ? ',' : 'a';
  }

  void skip_quoted(char quote) {
    auto end = at_;
    for (++end.offset; end.offset < text_.size(); ++end.offset) {
      auto const rest = text_.substr(end.offset);
      if (quote == '"' ? rest[0] == '\\' : rest.starts_with("''")) {
        ++end.offset;
      } else if (rest[0] == quote) {
        break;
      }
      end.line += end.offset < text_.size() && text_[end.offset] == '\n';
    }
    if (end.line != at_.line || end.offset >= text_.size()) {
      suspect("this quote is not closed on its line");
    }
    at_ = end;
  }

  void suspect(std::string message) {
    if (!suspect_) suspect_.emplace(at_, std::move(message));
  }

  std::string_view text_;
  SourceLocation at_;
  // What came before the current character: '\n' for indentation, ',' for punctuation that a value
  // follows, '"' for a quoted string, and 'a' for any other text.
  char previous_ = '\n';
  std::size_t depth_ = 0;
  std::size_t nodes_ = 0;
  std::set<std::string_view> anchors_;
  std::optional<Diagnostic> suspect_;
};

}  // namespace

Diagnostic too_deep(SourceLocation const& location) {
  return {location, "nested more deeply than the limit of 64 levels"};
}

Diagnostic too_many_nodes(SourceLocation const& location) {
  return {location, "more than the limit of a million nodes, counting aliases in full"};
}

std::optional<Diagnostic> prescan(std::shared_ptr<Source const> const& source) {
  require_text({source});
  return Prescanner(source).run();
}

}  // namespace benchdock::host
