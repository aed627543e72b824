// run and check.
#include "cli/run.hpp"

#include <algorithm>

#include "base/console.hpp"
#include "cli/cluster.hpp"
#include "cli/commands.hpp"
#include "cli/execution.hpp"
#include "cli/options.hpp"
#include "cluster/shard.hpp"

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

  Problems problems;
  auto const selection = read_selection(invocation, manifests, problems);
  auto const spread = read_spread(invocation, selection.manifest, problems);
  Workbench workbench(invocation, general_settings(selection), builds);
  auto plan = workbench.plan(selection, problems);
  if (spread.shard) plan = take_shard(std::move(plan), *spread.shard, spread.balance);
  if (invocation.has("dry-run")) {
    std::ranges::for_each(workbench.warnings(), print_warning);
    print_ids(plan);
    return exit_ok;
  }
  auto results = begin_results(plan, workbench, invocation, mode);
  results.shard = spread.shard;
  if (spread.slurm_shards)
    return execute_on_slurm(plan, workbench, invocation, spread, std::move(results));
  return execute(plan, workbench, invocation, std::move(results));
}

int run_command(Invocation const& invocation) {
  return plan_and_execute(invocation, Mode::run, invocation.words);
}

int check_command(Invocation const& invocation) {
  return plan_and_execute(invocation, Mode::check, invocation.words);
}

}  // namespace benchdock::host
