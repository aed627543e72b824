// Reads a results file through the store, and adds the intervals that imported results lack.
#include "engine/saved_results.hpp"

#include "analysis/saved_ratio.hpp"
#include "store/gbench_file.hpp"
#include "store/recorder.hpp"

namespace benchdock::host {

Results load_results(Path const& path) {
  auto results = read_saved(path);
  if (is_imported(results)) estimate_missing_intervals(results);
  return results;
}

}  // namespace benchdock::host
