// run and check.
#include "cli/run.hpp"

#include <algorithm>

#include "cli/cluster.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "engine/execution.hpp"
#include "planning/shard.hpp"

namespace benchdock::host {
namespace {

void print_ids(Plan const& plan) {
  std::string text;
  for (auto const& group : plan.groups) {
    for (auto const& member : group.members) {
      if (&member == group.members.data() || member.id != (&member - 1)->id)
        (text += member.id) += '\n';
    }
  }
  print_to_stdout(text);
}

}  // namespace

int plan_and_execute(Invocation const& invocation, Mode mode,
                     std::vector<std::string> const& manifests,
                     std::vector<BuildPath> const& builds) {
  read_format(invocation);
  if (invocation.has("resume") && !invocation.has("out"))
    throw InputError("--resume needs --out, the file to carry on");
  if (invocation.has("in-process")) keep_stdout_for_results();

  Diagnostics diagnostics;
  auto const selection = read_selection(invocation, manifests, diagnostics);
  auto const sharding = read_sharding(invocation, selection.manifest, diagnostics);
  Sides sides(invocation, general_settings(selection), builds);
  auto plan = sides.plan(selection, diagnostics);
  if (sharding.shard) plan = take_shard(std::move(plan), *sharding.shard, sharding.balance);
  if (invocation.has("dry-run")) {
    std::ranges::for_each(sides.warnings(), print_warning);
    print_ids(plan);
    return exit_ok;
  }
  auto results = begin_results(plan, sides, invocation, mode);
  results.shard = sharding.shard;
  if (sharding.slurm_shards)
    return execute_on_slurm(plan, sides, invocation, sharding, std::move(results));
  return execute(plan, sides, invocation, std::move(results));
}

int run_command(Invocation const& invocation) {
  return plan_and_execute(invocation, Mode::run, invocation.words);
}

int check_command(Invocation const& invocation) {
  return plan_and_execute(invocation, Mode::check, invocation.words);
}

}  // namespace benchdock::host
