// Where an instance's time goes, and which functions explain a change in it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/verdict.hpp"

namespace benchdock::host {

struct ProfiledFunction {
  std::string name;
  std::string object;  // the name of the executable or library that holds it
  std::string file;    // this and `line` are where it spends most of its own time, if that is known
  std::int64_t line = 0;
  double self_ns = 0;  // this and the next are for one iteration
  double total_ns = 0;
  bool is_system = false;  // it lies in one of the system's libraries; not saved
};

struct ProfiledStack {
  std::vector<std::size_t> frames;  // indices of functions, the outermost first
  double time_ns = 0;
};

struct Profile {
  std::int64_t samples = 0;
  std::vector<ProfiledFunction> functions;  // by their own time, the largest first
  std::vector<ProfiledStack> stacks;
};

/// A function, and a line in it.
struct CallSite {
  std::string function;
  std::string file;
  std::optional<std::int64_t> line;
};

/// What the profiler saw of one instance on one side, round by round. A stack's `time_ns` is here
/// its share of the timed wall time. With threads, the shares add up to more than 1.
struct SampledRounds {
  struct Round {
    std::vector<ProfiledStack> stacks;
    double samples = 0;
  };
  std::vector<ProfiledFunction> functions;  // each name once, and without times
  std::vector<Round> rounds;
  /// Where a function mostly called another, by their indices.
  std::map<std::pair<std::size_t, std::size_t>, CallSite> calls;
};

/// `unknown` is for a function in a file that has changed, and has no fingerprints.
enum class CodeChange { same, changed, added, removed, unknown };
constexpr auto names(CodeChange /*tag*/) {
  return std::array{"same", "changed", "added", "removed", "unknown"};
}

/// A function whose own time differs between two sides.
struct Cause {
  std::string function;
  std::string object;
  std::string file;
  std::optional<std::int64_t> line;
  std::string caller;
  std::string replaces;  // the baseline's function, if that has another name
  double baseline_ns = 0;
  double candidate_ns = 0;
  Interval difference_ns;
  CodeChange code = CodeChange::same;
  std::optional<CallSite> origin;  // the nearest changed function of the user's, if this is none
};

}  // namespace benchdock::host
