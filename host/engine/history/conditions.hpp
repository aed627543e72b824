// Lists all that a request says about how commits are built and measured.
#pragma once

#include "model/link.hpp"
#include "sides/resolver.hpp"

namespace benchdock::host {

/// The conditions are the same in every clone, and on every machine. Throws InputError.
std::vector<Condition> conditions_of(SelectionRequest const& request, SideResolver& resolver);

}  // namespace benchdock::host
