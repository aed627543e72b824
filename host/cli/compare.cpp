// compare, of builds or of saved results.
#include <algorithm>

#include "analysis/summary.hpp"
#include "analysis/unpaired.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/run.hpp"
#include "store/recorder.hpp"
#include "support/escape.hpp"

namespace benchdock::host {
namespace {

std::vector<BuildPath> read_builds(std::vector<std::string> const& words) {
  std::vector<BuildPath> builds;
  std::error_code error;
  for (auto const& word : words) {
    // A path that has an = in it needs no label.
    auto const equals = exists(resolve_path(word), error) ? std::string::npos : word.find('=');
    bool const has_label = equals != std::string::npos && equals > 0;
    auto const path = has_label ? word.substr(equals + 1) : word;
    auto label = has_label          ? word.substr(0, equals)
                 : words.size() > 2 ? word
                 : builds.empty()   ? "baseline"
                                    : "candidate";
    if (path.empty() || !exists(resolve_path(path), error))
      throw InputError("there is no file or folder " + in_quotes(path));
    if (std::ranges::count(builds, label, &BuildPath::label) > 0) {
      if (has_label) throw InputError("the label " + in_quotes(label) + " is given twice");
      label += "#" + std::to_string(builds.size() + 1);
    }
    builds.push_back({label, resolve_path(path)});
  }
  return builds;
}

bool is_results_file(BuildPath const& build) {
  return !is_directory(build.path) && build.path.extension() != ".so" &&
         inspect_plugin(build.path).name.empty();
}

int compare_files(Invocation const& invocation, std::vector<BuildPath> const& builds) {
  for (char const* const flag :
       {"set", "plugin", "resume", "dry-run", "shard", "slurm", "balance"}) {
    if (invocation.has(flag))
      throw InputError(std::string("--") + flag + " does not apply to saved results");
  }
  auto const format = read_format(invocation);
  Diagnostics diagnostics;
  auto const selection = read_selection(invocation, invocation.values("manifest"), diagnostics);
  diagnostics.raise_if_any();
  std::vector<Results> runs;
  std::vector<std::string> labels;
  for (auto const& build : builds) {
    runs.push_back(read_saved(build.path));
    labels.push_back(build.label);
  }
  auto const results = compare_saved(std::move(runs), labels, selection);
  if (auto const out = invocation.value("out")) Recorder(resolve_path(*out)).finish(results);
  std::ranges::for_each(results.warnings, print_warning);
  print_report({&results, 1}, format);
  return exit_code(results);
}

}  // namespace

int compare_command(Invocation const& invocation) {
  require_words(invocation, 2, std::string::npos,
                "two builds or more: plugin files, folders of them, or results files");
  if (invocation.has("in-process"))
    throw InputError("--in-process gives no verdicts, so it cannot compare; use it with run");
  auto const builds = read_builds(invocation.words);
  for (auto const& build : builds) require_out_is_not_input(invocation, build.path);
  auto const files = std::ranges::count_if(builds, is_results_file);
  if (files == std::ssize(builds)) return compare_files(invocation, builds);
  if (files > 0) {
    throw InputError(std::ranges::find_if(builds, is_results_file)->path.string() +
                     " is no plugin; compare takes builds or results files, not some of each, and "
                     "a manifest as --manifest");
  }
  return plan_and_execute(invocation, Mode::compare, invocation.values("manifest"), builds);
}

}  // namespace benchdock::host
