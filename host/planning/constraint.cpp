// The expressions themselves are read in programs/constraints.cpp.
#include "planning/constraint.hpp"

#include <algorithm>

#include "support/modules.hpp"

namespace benchdock::host {

std::shared_ptr<Constraint> parse_constraint(Node const& expression) {
  static auto* const parse =
      reinterpret_cast<ConstraintEntry*>(load_module("constraints", constraint_entry));
  std::shared_ptr<Constraint> parsed;
  parse(expression, parsed);
  return parsed;
}

std::string name_in_expression(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

BoundConstraint::BoundConstraint(std::shared_ptr<Constraint> constraint,
                                 std::vector<std::string> const& params)
    : constraint_(std::move(constraint)) {
  for (auto const& name : constraint_->names()) {
    auto found = std::ranges::find(params, name.text);
    if (found == params.end()) found = std::ranges::find(params, name.text, name_in_expression);
    if (found != params.end()) params_.push_back(found - params.begin());
  }
}

bool BoundConstraint::holds(Params const& combination) const {
  std::vector<Scalar const*> values(params_.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = &combination[params_[i]].second;
  return constraint_->holds(values);
}

}  // namespace benchdock::host
