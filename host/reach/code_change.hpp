// How two builds of one executable or library differ, by their fingerprints.
#pragma once

#include <array>
#include <set>

#include "builds/fingerprints/fingerprints.hpp"

namespace benchdock::host {

struct ChangedFunction {
  std::string symbol;
  /// In the baseline's file and in the candidate's. A side that lacks the function has none.
  std::array<std::vector<std::uint64_t>, 2> addresses;
  bool is_new_code = false;  // the candidate has other code of the project's for it
};

struct FileChange {
  std::vector<ChangedFunction> functions;
  std::string reaches_all;        // if no instance that runs the file is spared, why not
  std::set<std::string> exports;  // those that have come or gone, and data that has changed
};

FileChange compare_fingerprints(Fingerprints const& baseline, Fingerprints const& candidate);

}  // namespace benchdock::host
