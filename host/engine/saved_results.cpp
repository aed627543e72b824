// Reads and merges results through the store, and adds what only the analysis can work out.
#include "engine/saved_results.hpp"

#include "analysis/gate/outcome.hpp"
#include "analysis/leaderboard.hpp"
#include "analysis/saved_ratio.hpp"
#include "store/gbench_file.hpp"
#include "store/recorder.hpp"

namespace benchdock::host {

Results load_results(Path const& path) {
  auto results = read_saved(path);
  if (is_imported(results)) estimate_missing_intervals(results);
  if (!results.complete) conclude_contests(results);
  if (!results.gate || !results.gate->outcome) conclude_gate(results);
  return results;
}

Merged merge_results(std::vector<Part> parts) {
  auto merged = merge_shards(std::move(parts));
  conclude_contests(merged.results);
  conclude_gate(merged.results);
  return merged;
}

}  // namespace benchdock::host
