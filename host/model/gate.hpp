// The part of the results that tells whether a change may go in, and why not.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace benchdock::host {

/// What follows `Benchdock-Accept:` in a commit's message, or the value of --accept.
struct WrittenAcceptance {
  std::string text;
  std::string commit;  // this and the next are empty for the flag, which holds for every side
  std::string side;
};

enum class GateOutcome { passed, failed, undecided };
constexpr auto names(GateOutcome /*tag*/) { return std::array{"passed", "failed", "undecided"}; }

struct Gate {
  // These three are known before anything is measured.
  std::vector<WrittenAcceptance> acceptances;
  std::vector<std::string> loosened;  // how the change itself relaxes the manifest
  bool lacks_commits = false;         // the clone is shallow, so trailers may have been missed

  // conclude_gate sets the rest.
  std::optional<GateOutcome> outcome;
  std::vector<std::string> reasons;   // why it has not passed
  std::vector<std::string> trailers;  // those that would accept the changes that fail it
  std::vector<std::string> notes;     // on acceptances that are malformed, or of no use
};

}  // namespace benchdock::host
