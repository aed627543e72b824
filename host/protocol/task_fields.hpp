// Names the members of each kind of task, for the messages.
#pragma once

#include "model/task.hpp"

namespace benchdock::host {

void fields(CaseTask& value, auto&& field) {
  field("case", value.case_name);
  field("params", value.params);
  field("impl_plugin", value.impl_plugin);
  field("seed", value.seed);
  field("fixture_scope", value.fixture_scope);
  field("threads", value.threads);
  field("device", value.device);
  field("memory_limit", value.memory_limit);
  field("gpu_cache", value.gpu_cache);
  field("cold_cache", value.cold_cache);
  field("runs_trials", value.runs_trials);
  field("times_singly", value.times_singly);
  field("counts_allocations", value.counts_allocations);
  field("purpose", value.purpose);
  field("check_seed", value.check_seed);
  field("audit", value.audit);
  field("answers", value.answers);
  field("other_inputs", value.other_inputs);
  field("rotates", value.rotates);
  field("collects_hard_inputs", value.collects_hard_inputs);
  field("has_integer_outputs", value.has_integer_outputs);
  field("hard_inputs", value.hard_inputs);
  field("examination_notes", value.examination_notes);
}

void fields(Observations& value, auto&& field) {
  field("has_run", value.has_run);
  field("needs_all_cpus", value.needs_all_cpus);
  field("output_digest", value.output_digest);
  field("small_peak_bytes", value.small_peak_bytes);
  field("needs_whole_turns", value.needs_whole_turns);
  field("hides_timer", value.hides_timer);
  field("has_slow_exit", value.has_slow_exit);
  field("iteration_ns", value.iteration_ns);
  field("overshoot", value.overshoot);
  field("first_iteration_ns", value.first_iteration_ns);
  field("longest_setup_seconds", value.longest_setup_seconds);
  field("all_setups_seconds", value.all_setups_seconds);
  field("slow_setups", value.slow_setups);
  field("climbs_through_setups", value.climbs_through_setups);
}

void fields(Limits& value, auto&& field) {
  field("timeout_seconds", value.timeout_seconds);
  field("setup_timeout_seconds", value.setup_timeout_seconds);
  field("memory", value.memory);
  field("is_impatient", value.is_impatient);
}

void fields(ProgramTask& value, auto&& field) {
  field("program", value.program);
  field("listing", value.listing);
  field("libraries", value.libraries);
  field("clock_agent", value.clock_agent);
  field("limits", value.limits);
  field("iterations", value.iterations);
  field("runs_one_loop", value.runs_one_loop);
  field("is_profiled", value.is_profiled);
  field("counts_allocations", value.counts_allocations);
  field("needs_own_start", value.needs_own_start);
  field("variables", value.variables);
  field("observed", value.observed);
}

void fields(PrintoutTask& value, auto&& field) {
  field("program", value.program);
  field("params", value.params);
  field("is_listing", value.is_listing);
  field("is_profiled", value.is_profiled);
  field("counts_allocations", value.counts_allocations);
}

void fields(CommandLines& value, auto&& field) {
  field("command", value.command);
  field("prepare", value.prepare);
  field("cleanup", value.cleanup);
}

void fields(CommandTask& value, auto&& field) {
  field("own", value.own);
  field("reference", value.reference);
  field("variables", value.variables);
  field("input", value.input);
  field("directory", value.directory);
  field("outlet", value.outlet);
  field("output_file", value.output_file);
  field("uses_shell", value.uses_shell);
  field("ignores_failure", value.ignores_failure);
  field("iterations", value.iterations);
  field("warmup", value.warmup);
  field("counts_allocations", value.counts_allocations);
  field("observed", value.observed);
}

/// Writes or reads the task as the field `name`, if it is of that kind.
template <class Kind>
void task_field(char const* name, std::optional<Task>& task, auto&& field) {
  auto const* const held = task ? std::get_if<Kind>(&*task) : nullptr;
  auto copy = held != nullptr ? std::optional(*held) : std::nullopt;
  field(name, copy);
  if (copy && !task) task = std::move(*copy);
}

}  // namespace benchdock::host
