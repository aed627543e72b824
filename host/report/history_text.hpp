// Words revisions, steps and slides, so that every format tells them alike. The text is not
// escaped.
#pragma once

#include "model/results.hpp"
#include "report/explanations.hpp"

namespace benchdock::host {

/// Returns text such as "1a2b3c4d5 2025-01-31 Mend the parser".
std::string format_revision(Revision const& revision);

/// One step or slide of a bisection.
struct Finding {
  std::string id;
  Verdict verdict = Verdict::slower;
  std::string change;  // such as "1.15x slower [1.14, 1.16]"
  std::string commit;  // such as "1a2b3c4d5 Mend the parser", or a range
  std::string note;    // may be empty
  std::vector<FunctionLine> causes;
};

std::vector<Finding> findings_of(Results const& results);

/// Returns a line such as "2 steps in 64 commits; 1 commit skipped". The results must have a
/// bisection.
std::string bisection_summary(Results const& results);

}  // namespace benchdock::host
