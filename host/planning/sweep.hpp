// A sweep is one manifest entry applied to one case. It stands for a set of combinations of
// parameter values.
#pragma once

#include "planning/constraint.hpp"
#include "planning/selection.hpp"

namespace benchdock::host {

/// Gives values to some of a case's parameters. The key is the parameter's index.
using Assignment = std::map<std::size_t, std::vector<Scalar>>;

struct Sweep {
  Entry const* entry = nullptr;
  CaseInfo const* info = nullptr;
  Assignment values;  // has values for every parameter
  /// Each point overrides `values` for some parameters. There is always at least one point, though
  /// it may be empty.
  std::vector<Assignment> points;
  std::vector<Assignment> excludes;
  std::vector<BoundConstraint> constraints;
  std::map<std::size_t, ValueFiles> files;  // by the parameter's index
  std::vector<std::size_t> ranked;          // the indices of the parameters whose values are ranked
  Assignment baseline;                      // one value for each of those, or else empty
  /// The entry's own values of the ranked parameters, before --set. It is empty if `points` give
  /// any of them.
  Assignment variants;
  bool finds_best = false;  // the entry says `baseline: best`
};

/// Makes one sweep for each case of each choice, and checks the entries and `--set` against the
/// cases. The sweeps point into `choices`, which must outlive them.
std::vector<Sweep> make_sweeps(std::vector<Choice> const& choices, std::vector<Field> const& sets,
                               Diagnostics& diagnostics);

/// Returns whether each of the assignment's parameters has one of its values.
bool matches(Assignment const& assignment, Params const& params);

/// Returns whether the entry's `exclude` or `where` leaves this combination out.
bool is_excluded(Sweep const& sweep, Params const& params);

/// Calls `visit` with each combination that is not excluded. The last parameter varies fastest.
void for_each_combination(Sweep const& sweep, std::function<void(Params const&)> const& visit);

/// Returns the start of a message. `only_case` is null if several cases lack the parameter.
std::string no_such_parameter(std::string const& name, CaseInfo const* only_case);

}  // namespace benchdock::host
