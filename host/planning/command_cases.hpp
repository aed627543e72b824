// Makes the cases of the commands that a request and its manifests give.
#pragma once

#include <set>
#include "model/description.hpp"
#include "planning/manifest/manifest.hpp"

namespace benchdock::host {

/// `sets` give values to any {NAME}, and replace those of `params`. Mistakes go to `diagnostics`,
/// and the valid cases are returned.
std::vector<CommandCase> make_command_cases(std::vector<CommandEntry> const& entries,
                                            std::vector<Field> const& sets,
                                            Diagnostics& diagnostics);

CaseInfo describe_command_case(CommandCase const& given);

/// Returns the words of the commands that could name a program, such as build/tool.
std::set<std::string> possible_programs(std::vector<CommandCase> const& cases);

}  // namespace benchdock::host
