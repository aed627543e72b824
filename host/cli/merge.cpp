// The `merge` command.
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "engine/run.hpp"
#include "engine/saved_results.hpp"
#include "report/closing_line.hpp"
#include "report/gate_text.hpp"
#include "store/recorder.hpp"

namespace benchdock::host {

int merge_command(Invocation const& invocation) {
  require_words(invocation, 1, std::string::npos, "the results files of the shards");
  auto const out = invocation.value("out");
  if (!out) throw InputError("merge needs --out FILE");
  std::vector<Part> parts;
  for (auto const& word : invocation.words) {
    require_out_is_not_input(out, resolve_path(word));
    auto const& results = parts.emplace_back(Part{word, read_saved(resolve_path(word))}).results;
    if (results.plan.empty() || !is_valid(results.shard.value_or(Shard{}))) {
      throw InputError(word + " is not a shard of a plan; merge takes the results of --shard");
    }
  }
  Recorder recorder(resolve_path(*out));
  auto const merged = merge_results(std::move(parts));
  recorder.finish(merged.results);
  for (auto const& error : merged.errors) print_error(error);
  if (auto const line = gate_line(merged.results); !line.empty()) print_to_stderr(line + "\n");
  print_to_stderr(closing_line(merged.results) + "\n");
  return merged.errors.empty() && !compared_nothing(merged.results) ? exit_ok : exit_failed;
}

}  // namespace benchdock::host
