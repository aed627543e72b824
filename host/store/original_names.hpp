// Gives ids to results that have an original name, such as Google Benchmark's.
#pragma once

#include <map>
#include <set>

#include "model/results.hpp"

namespace benchdock::host {

class UniqueIds {
 public:
  void reserve(std::string const& id) { taken_.insert(id); }

  /// Sets the result's id from its case and parameters, and keeps its settings suffix. If that id
  /// is taken, the case's name gets _2, _3 and so on.
  void claim(Result& result);

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> copies_;  // for an id that was wanted, the last number that it got
};

/// Renames results so that ids match across runs exactly where original names do. An id alone will
/// not do: it starts with the name of the program, and may be numbered in the order of
/// registration. The ids that stay are those of the first run that is not imported, or else of the
/// first run.
void align_original_names(std::vector<Results>& runs);

}  // namespace benchdock::host
