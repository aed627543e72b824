// What a run with no workers shares with one that has them.
#pragma once

#include "model/plan.hpp"
#include "supervisor/runner.hpp"

namespace benchdock::host {

CaseTask case_task_for(Instance const& instance, Settings const& settings, Runner const& runner);

}  // namespace benchdock::host
