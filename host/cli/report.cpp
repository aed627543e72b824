// The `report` command.
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "engine/saved_results.hpp"
#include "report/export.hpp"
#include "store/recorder.hpp"

namespace benchdock::host {

int report_command(Invocation const& invocation) {
  require_words(invocation, 1, std::string::npos, "a results file");
  auto const format = read_format(invocation);
  auto const out = invocation.value("out");
  std::vector<Path> paths;
  for (auto const& word : invocation.words)
    require_out_is_not_input(out, paths.emplace_back(resolve_path(word)));
  auto const exported = read_export(invocation);
  auto const runs = load_for_report(paths);
  if (exported) {
    if (runs.size() > 1) throw InputError("--export takes one results file; merge shards first");
    require_out_is_not_input(*exported, paths.front());
    replace_file(*exported, render_export(runs.front(), *exported));
  }
  if (out) {
    require_writable(resolve_path(*out));
    replace_file(resolve_path(*out), render(runs, format));
  } else {
    print_report(runs, format);
  }
  return exit_ok;
}

}  // namespace benchdock::host
