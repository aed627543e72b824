// Reads and merges results through the store, and adds what only the analysis can work out.
#include "engine/saved_results.hpp"

#include "analysis/gate/outcome.hpp"
#include "analysis/history/follow.hpp"
#include "analysis/leaderboard.hpp"
#include "analysis/saved_ratio.hpp"
#include "engine/history/link_store.hpp"
#include "store/gbench_file.hpp"
#include "store/recorder.hpp"
#include "support/error.hpp"

namespace benchdock::host {

Results load_results(Path const& path) {
  auto results = read_saved(path);
  if (is_imported(results)) estimate_missing_intervals(results);
  if (!results.complete) conclude_contests(results);
  if (!results.gate || !results.gate->outcome) conclude_gate(results);
  return results;
}

std::vector<Results> load_for_report(std::vector<Path> const& paths) {
  std::vector<Results> runs;
  std::vector<Link> links;
  std::vector<std::string> warnings;
  for (auto const& path : paths) {
    if (std::error_code error; is_directory(path, error)) {
      auto stored = read_store(path, warnings);
      if (stored.empty())
        throw InputError(
            path.string() +
            " is a folder with no link of a history in it; name the results files themselves");
      std::ranges::move(stored, std::back_inserter(links));
    } else if (auto link = paths.size() > 1 && is_file(path) ? read_link(path) : std::nullopt) {
      links.push_back(std::move(*link));
    } else {
      runs.push_back(load_results(path));
    }
  }
  if (links.empty()) return runs;
  auto& history = runs.emplace_back(history_of(std::move(links)));
  history.warnings.insert(history.warnings.end(), warnings.begin(), warnings.end());
  return runs;
}

Merged merge_results(std::vector<Part> parts) {
  auto merged = merge_shards(std::move(parts));
  conclude_contests(merged.results);
  conclude_gate(merged.results);
  return merged;
}

}  // namespace benchdock::host
