// Names results for tools that follow a benchmark from run to run.
#pragma once

#include <map>
#include <span>

#include "model/results.hpp"

namespace benchdock::host {

/// A result goes by its original name if it has one, and otherwise by its id. Where two suites of a
/// run have the same original name, each has its suite's name before it. Where one suite has it
/// twice, the second has "#2" after it.
class LastingNames {
 public:
  /// The runs must outlive this object.
  explicit LastingNames(std::span<Results const> runs);

  std::string const& of(Result const& result) const { return names_.at(&result); }

 private:
  std::map<Result const*, std::string> names_;
};

}  // namespace benchdock::host
