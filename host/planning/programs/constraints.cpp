// Reads and evaluates constraints with muparser. That library computes with doubles alone, under
// which `1 < size < 9` would always hold. So each double is only the index of a typed value here,
// and the operators are our own.
#include <muParserBase.h>

#include <cmath>
#include <functional>

#include "planning/constraint.hpp"
#include "support/escape.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// A long double holds every 64-bit integer exactly.
using Number = long double;

struct Operand {
  std::variant<bool, Number, std::string_view> value;
  std::size_t offset = 0;  // of its first word in the expression

  char const* kind() const {
    return std::array{"true or false", "a number", "text"}.at(value.index());
  }
};

enum Precedence : std::uint8_t { either = 1, both, denial, relation, sum, product, sign };

class Expression final : public Constraint, mu::ParserBase {
 public:
  explicit Expression(Node node) : node_(std::move(node)) {
    Init();
    EnableOptimizer(false);
    AddValIdent(read_word);
    active = this;
    try {
      SetExpr(node_.text);
      GetUsedVar();  // This parses the expression, and evaluates nothing.
    } catch (mu::ParserError const& error) {
      raise(error);
    }
    if (GetNumResults() != 1)
      fail(node_.text.find(','), "a comma cannot join conditions; use `and`, or a list of them");
    word_count_ = operands_.size();
  }

  std::vector<Node> const& names() const override { return names_; }
  std::vector<Node> const& texts() const override { return texts_; }

  bool holds(std::span<Scalar const* const> values) override {
    active = this;
    operands_.resize(word_count_);
    for (std::size_t i = 0; i < values.size(); ++i)
      std::visit([&](auto const& value) { assign(operands_[name_slots_[i]], value); }, *values[i]);
    return as<bool>(Eval());
  }

 private:
  /// muparser's callbacks take no argument of ours.
  static inline thread_local Expression* active = nullptr;

  static void assign(Operand& operand, bool value) { operand.value = value; }
  static void assign(Operand& operand, std::string const& value) {
    operand.value = std::string_view(value);
  }
  static void assign(Operand& operand, auto value) { operand.value = static_cast<Number>(value); }

  void InitCharSets() override {
    DefineNameChars("0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    DefineOprtChars("+-*/%<>=!&|?abcdefghijklmnopqrstuvwxyz");
    DefineInfixOprtChars("-!not");
  }

  void InitConst() override {}

  void InitFun() override {
    DefineFun("min", binary<Number, [](Number a, Number b) { return std::min(a, b); }>, false);
    DefineFun("max", binary<Number, [](Number a, Number b) { return std::max(a, b); }>, false);
    DefineFun("abs", unary<Number, [](Number a) { return std::abs(a); }>, false);
    DefineFun("floor", unary<Number, [](Number a) { return std::floor(a); }>, false);
    DefineFun("log2", unary<Number, [](Number a) { return std::log2(a); }>, false);
  }

  void InitOprt() override {
    EnableBuiltInOprt(false);
    for (char const* const name : {"or", "||"})
      DefineOprt(name, binary<bool, std::logical_or{}>, either);
    for (char const* const name : {"and", "&&"})
      DefineOprt(name, binary<bool, std::logical_and{}>, both);
    DefineInfixOprt("not", unary<bool, std::logical_not{}>, denial, false);
    DefineOprt("==", equality<true>, relation);
    DefineOprt("!=", equality<false>, relation);
    DefineOprt("<", binary<Number, std::less{}>, relation);
    DefineOprt("<=", binary<Number, std::less_equal{}>, relation);
    DefineOprt(">", binary<Number, std::greater{}>, relation);
    DefineOprt(">=", binary<Number, std::greater_equal{}>, relation);
    DefineOprt("+", binary<Number, std::plus{}>, sum);
    DefineOprt("-", binary<Number, std::minus{}>, sum);
    DefineOprt("*", binary<Number, std::multiplies{}>, product);
    DefineOprt("/", binary<Number, std::divides{}>, product);
    DefineOprt("%", binary<Number, [](Number a, Number b) { return std::fmod(a, b); }>, product);
    DefineInfixOprt("-", unary<Number, std::negate{}>, sign, false);
    DefineInfixOprt("!", unary<bool, std::logical_not{}>, sign, false);
    // This hides muparser's own `a ? b : c`, which would take an index for a truth value.
    DefineOprt("?", refuse_choice, either);
  }

  template <class T, auto Function>
  static double unary(double a) {
    return active->add({Function(active->as<T>(a)), active->at(a).offset});
  }

  template <class T, auto Function>
  static double binary(double a, double b) {
    auto const left = active->as<T>(a);
    return active->add({Function(left, active->as<T>(b)), active->at(a).offset});
  }

  template <bool AreEqual>
  static double equality(double a, double b) {
    auto const& left = active->at(a);
    auto const& right = active->at(b);
    if (left.value.index() != right.value.index())
      active->fail(right.offset,
                   std::string("this compares ") + left.kind() + " with " + right.kind());
    return active->add({(left.value == right.value) == AreEqual, left.offset});
  }

  static double refuse_choice(double a, double /*b*/) {
    active->fail(active->at(a).offset, "there is no operator ?");
  }

  Operand const& at(double index) const { return operands_.at(static_cast<std::size_t>(index)); }

  double add(Operand operand) {
    operands_.push_back(operand);
    return static_cast<double>(operands_.size() - 1);
  }

  template <class T>
  T as(double index) const {
    auto const& operand = at(index);
    if (auto const* const value = std::get_if<T>(&operand.value)) return *value;
    fail(operand.offset,
         std::string("expected ") + Operand{T{}}.kind() + ", found " + operand.kind() +
             (operand.value.index() == 0 ? "; write a range as `1 < x and x < 9`" : ""));
  }

  /// Returns the length of the number, the name or the quoted text that `rest` starts with.
  static std::size_t length_of_word(std::string_view rest) {
    if (rest.starts_with('"') || rest.starts_with('\'')) return rest.find(rest[0], 1) + 1;
    auto const is_in_word = [&](std::size_t i) {
      bool const is_number =
          std::isdigit(static_cast<unsigned char>(rest[0])) != 0 || rest[0] == '.';
      bool const is_exponent = i > 0 && (rest[i - 1] | ' ') == 'e' && !rest.starts_with("0x");
      return std::isalnum(static_cast<unsigned char>(rest[i])) != 0 || rest[i] == '_' ||
             (is_number && (rest[i] == '.' || (is_exponent && (rest[i] == '-' || rest[i] == '+'))));
    };
    std::size_t length = 0;
    while (length < rest.size() && is_in_word(length)) ++length;
    return length;
  }

  static int read_word(char const* rest, int* position, double* index) {
    auto const offset = static_cast<std::size_t>(*position);
    auto const word = std::string_view(active->node_.text).substr(offset, length_of_word(rest));
    if (word.empty() && (*rest == '"' || *rest == '\''))
      active->fail(offset, "this quote is not closed");
    if (word.empty() || word == "not" || word == "and" || word == "or") return 0;
    *position += static_cast<int>(word.size());
    *index = active->slot_of(word, offset);
    return 1;
  }

  /// muparser reads the expression again before it first evaluates it.
  double slot_of(std::string_view word, std::size_t offset) {
    for (std::size_t slot = 0; slot < word_count_; ++slot) {
      if (operands_[slot].offset == offset) return static_cast<double>(slot);
    }
    Node const node{Node::Kind::scalar, location_of(offset, word.size()), std::string(word)};
    if (word[0] == '"' || word[0] == '\'') {
      auto const text = word.substr(1, word.size() - 2);
      texts_.emplace_back(node).text = text;
      return add({text, offset});
    }
    if (lower(word) == "true" || lower(word) == "false") return add({read_boolean(node), offset});
    if (std::isdigit(static_cast<unsigned char>(word[0])) != 0 || word[0] == '.')
      return add({Number{read_real(node)}, offset});
    names_.push_back(node);
    name_slots_.push_back(operands_.size());
    return add({false, offset});
  }

  /// YAML may have quoted or folded the expression, so its characters are sought one by one.
  SourceLocation location_of(std::size_t offset, std::size_t length) const {
    auto location = node_.location;
    auto const& source = location.source->text;
    std::size_t next = location.offset;
    for (char const c : std::string_view(node_.text).substr(0, offset + 1)) {
      if (c == ' ') continue;
      if (next = source.find(c, next); next++ == std::string::npos) return location;
    }
    next = std::max<std::size_t>(next, location.offset + 1) - 1;
    if (next >= source.size()) return location;
    location.line += std::count(source.begin() + location.offset,
                                source.begin() + static_cast<std::ptrdiff_t>(next), '\n');
    location.offset = next;
    location.length = length;
    return location;
  }

  [[noreturn]] void fail(std::size_t offset, std::string message) const {
    auto const rest = std::string_view(node_.text).substr(std::min(offset, node_.text.size()));
    throw Diagnostic(location_of(offset, std::max<std::size_t>(length_of_word(rest), 1)),
                     std::move(message));
  }

  [[noreturn]] void raise(mu::ParserError const& error) const {
    auto const& text = node_.text;
    switch (error.GetCode()) {
      case mu::ecUNEXPECTED_EOF:
        fail(text.size(), "the expression ends too soon");
      case mu::ecMISSING_PARENS:
        fail(text.find('('), "a parenthesis is not closed");
      case mu::ecTOO_FEW_PARAMS:
      case mu::ecTOO_MANY_PARAMS:
        fail(text.find(error.GetToken()), error.GetToken() + " has the wrong number of arguments");
      case mu::ecEXPRESSION_TOO_LONG:
        fail(0, "the expression is too long");
      default:
        break;
    }
    // muparser gives the start of some tokens, and the end of others.
    auto const token = error.GetToken().substr(0, error.GetToken().find(' '));
    auto const position = static_cast<std::size_t>(std::max(error.GetPos(), 0));
    auto const offset = std::min({text.rfind(token, position), position, text.size() - 1});
    fail(offset, "did not expect " + in_quotes(token.empty() ? text.substr(offset, 1) : token) +
                     " here" + (token.starts_with('=') ? "; write == to compare" : ""));
  }

  Node node_;
  std::vector<Node> names_;
  std::vector<Node> texts_;
  std::vector<std::size_t> name_slots_;
  std::vector<Operand> operands_;  // first the expression's words, then what is computed from them
  std::size_t word_count_ = 0;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] void benchdock_parse_constraint(
    Node const& expression, std::shared_ptr<Constraint>& parsed) {
  parsed = std::make_shared<Expression>(expression);
}

}  // namespace benchdock::host
