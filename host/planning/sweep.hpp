// One entry applied to one case: the combinations of values that it stands for.
#pragma once

#include "planning/selection.hpp"

namespace benchdock::host {

/// Values for some of a case's parameters, by their index.
using Assignment = std::map<std::size_t, std::vector<Scalar>>;

struct Sweep {
  Entry const* entry = nullptr;
  CaseInfo const* info = nullptr;
  Assignment values;               // of every parameter
  std::vector<Assignment> points;  // each replaces some of them; at least one, which may be empty
  std::vector<Assignment> excludes;
  std::map<std::size_t, Path> folders;  // where the values of path parameters start from
  std::optional<std::size_t> ranked;    // a parameter
  std::optional<Scalar> baseline;
  bool finds_best = false;
};

/// Checks the entries and `--set` against the cases. They refer to `choices`.
std::vector<Sweep> make_sweeps(std::vector<Choice> const& choices, std::vector<Field> const& sets,
                               Diagnostics& diagnostics);

/// Calls `visit` with each combination that is not excluded. The last parameter moves fastest.
void for_each_combination(Sweep const& sweep, std::function<void(Params const&)> const& visit);

}  // namespace benchdock::host
