// From sampled stacks to a profile, and from two sides' stacks to the causes of their difference.
#pragma once

#include <functional>

#include "model/profile.hpp"

namespace benchdock::host {

/// The samples tell only each function's share. `time_ns`, which was measured without them, gives
/// the scale.
Profile make_profile(SampledRounds const& sampled, double time_ns);

/// Starts the code of a function that is known only by its whole file.
inline constexpr char whole_file_mark = '?';

struct ProfiledSide {
  SampledRounds const& sampled;
  /// Returns text that is equal for equal machine code, and empty if the side has no such function.
  std::function<std::string(std::string const& name)> code_of;
};

/// Returns the functions whose own time differs, the largest difference first. The sides' rounds
/// are paired by their order.
std::vector<Cause> find_causes(ProfiledSide const& baseline, ProfiledSide const& candidate,
                               double baseline_ns, Interval const& ratio, double threshold);

}  // namespace benchdock::host
