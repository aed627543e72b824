// A constraint is an expression under `where`, such as `tile <= size`.
#pragma once

#include <span>

#include "support/node.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

/// One thread at a time may use a constraint.
class Constraint {
 public:
  virtual ~Constraint() = default;

  /// These return the expression's names and its quoted texts, each where it stands in the source.
  virtual std::vector<Node> const& names() const = 0;
  virtual std::vector<Node> const& texts() const = 0;

  /// `values` has one for each of `names()`. Throws a Diagnostic if their types do not fit.
  virtual bool holds(std::span<Scalar const* const> values) = 0;
};

/// Throws a Diagnostic at the place of the mistake.
std::shared_ptr<Constraint> parse_constraint(Node const& expression);

/// The entry point of constraints.so, which does the work of parse_constraint.
using ConstraintEntry = void(Node const& expression, std::shared_ptr<Constraint>& parsed);
inline constexpr char const* constraint_entry = "benchdock_parse_constraint";

/// A constraint on the combinations of one list of parameters.
class BoundConstraint {
 public:
  /// In the expression, _ stands for any - in a parameter's name.
  BoundConstraint(std::shared_ptr<Constraint> constraint, std::vector<std::string> const& params);

  /// Returns the index of the parameter for each name of the expression, less those that have none.
  std::vector<std::size_t> const& params() const { return params_; }
  bool has_all_names() const { return params_.size() == constraint_->names().size(); }

  /// It needs all names. Throws a Diagnostic.
  bool holds(Params const& combination) const;

 private:
  std::shared_ptr<Constraint> constraint_;
  std::vector<std::size_t> params_;
};

/// Returns a parameter's name as an expression spells it.
std::string name_in_expression(std::string name);

}  // namespace benchdock::host
