// Loads and filters the results files of a comparison, and passes them to the unpaired analysis.
#include "engine/saved_comparison.hpp"

#include <algorithm>

#include "analysis/gate/outcome.hpp"
#include "analysis/unpaired.hpp"
#include "builds/making/source_plugin.hpp"
#include "engine/errors.hpp"
#include "engine/saved_results.hpp"
#include "engine/unknown_metrics.hpp"
#include "planning/request.hpp"
#include "sides/specs.hpp"
#include "store/original_names.hpp"
#include "store/recorder.hpp"
#include "support/elf.hpp"

namespace benchdock::host {

bool are_results_files(std::vector<std::string> const& sides) {
  auto const is_results_file = [](std::string const& word) {
    auto const path = path_named_by(word);
    return path && !is_directory(*path) && path->extension() != ".so" &&
           !is_source_or_script(*path) && !is_runnable(*path) && inspect_plugin(*path).name.empty();
  };
  auto const first = std::ranges::find_if(sides, is_results_file);
  if (first == sides.end()) return false;
  if (std::ranges::all_of(sides, is_results_file)) return true;
  read_side_specs(sides, {});  // A word that names nothing is the likelier mistake.
  throw RequestRefused(path_named_by(*first)->string() + " is no plugin", Remedy::separate_kinds);
}

Results compare_results_files(RunRequest const& request, Services const& services) {
  auto const sides = read_side_specs(request.sides, {});
  for (auto const& side : sides) require_out_is_not_input(request.out, side.path);
  auto const selection = read_selection_or_throw(request.selection);
  std::vector<Results> runs;
  std::vector<std::string> labels;
  for (auto const& side : sides) {
    runs.push_back(load_results(side.path));
    labels.push_back(side.label);
  }
  align_original_names(runs);
  auto results = compare_saved(
      std::move(runs), labels, layered(selection.manifest.settings, selection.flags),
      selection.manifest.gate,
      [&](Result const& result) { return passes_filters(selection, result.case_name, result.id); });
  results.gate = {.acceptances = request.acceptances};
  conclude_gate(results);
  auto const selects_any = [&](std::string const& glob) {
    return std::ranges::any_of(results.results, [&](Result const& result) {
      return selects(glob, result.case_name, result.id);
    });
  };
  warn_of_idle_globs(selection, selects_any, results.warnings);
  if (request.out) Recorder(resolve_path(*request.out)).finish(results);
  services.warn_of_all(results.warnings);
  auto const settings = general_settings(selection);
  require_known_metrics(std::array{&settings}, request, results, services.observer);
  return results;
}

}  // namespace benchdock::host
