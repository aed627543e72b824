// Gives an instance its part of a run of a program that prints its own figures.
#pragma once

#include "model/plan.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

/// Adds the instance's part of the run to its samples, in their current round.
void add_part_of(std::shared_ptr<PrintingRun const> run, Instance const& instance,
                 PluginInfo const& plugin, Samples& samples);

}  // namespace benchdock::host
