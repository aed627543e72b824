// What `tune` has chosen. docs/reference/results.md describes each field.
#pragma once

#include "support/scalar.hpp"

namespace benchdock::host {

/// The variant to use for one group.
struct Winner {
  std::string case_name;
  std::string group;
  std::string id;  // of its result
  std::string variant;
  Params params;  // its defines, and the ranked parameters besides `impl`
  Params shape;   // the group's parameters, and the settings in which the case's groups differ
  std::vector<std::string> tied;  // the variants that cannot be told from the fastest
};

/// The variant that loses least if it has to serve all the groups of a case.
struct SingleChoice {
  std::string case_name;
  std::string variant;
  Params params;
  double loss = 0;  // the geometric mean of its times over the winners', less 1
  double worst_loss = 0;
  std::string worst;       // the group with that loss
  bool confirmed = false;  // it was a finalist in every group
};

void fields(Winner& value, auto&& field) {
  field("case", value.case_name);
  field("group", value.group);
  field("id", value.id);
  field("variant", value.variant);
  field("params", value.params);
  field("shape", value.shape);
  field("tied", value.tied);
}

void fields(SingleChoice& value, auto&& field) {
  field("case", value.case_name);
  field("variant", value.variant);
  field("params", value.params);
  field("loss", value.loss);
  field("worst_loss", value.worst_loss);
  field("worst", value.worst);
  field("confirmed", value.confirmed);
}

}  // namespace benchdock::host
