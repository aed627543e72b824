// Finds out what a build reads outside its own folder, so that it is reused only while all of that
// stays the same, and what it writes there.
#pragma once

#include <vector>

#include "builds/build_folder.hpp"
#include "builds/stamps.hpp"

namespace benchdock::host {

/// What the commands of one build were seen to do.
struct Sightings {
  /// The files outside the build's folder, as they were when it first used them. They include those
  /// that it looked for in vain, such as a header in each folder of the include path.
  Stamps inputs;
  /// The files and folders that it has made or replaced out there, with no stamps. A log that it
  /// only adds to is none.
  Stamps outputs;
  bool was_refused = false;         // the system does not allow watching
  bool has_unknown_inputs = false;  // it asked a server, say
  bool needs_privileges = false;    // it ran a program such as sudo, which cannot work when watched
  std::string unwrapped_compiler;   // one that compiled the project's code without a wrapper

  bool knows_all_inputs() const { return !was_refused && !has_unknown_inputs; }
};

/// Runs one command of a build, with a TMPDIR that is removed afterwards, and returns its exit
/// code. This takes over the calling process, as run_traced does. `ignored` names folders whose
/// files are no inputs.
int run_build_command(BuildFolder const& folder, std::vector<std::string> const& words,
                      bool is_watched, std::vector<std::string> const& ignored);

/// Adds what the last run_build_command in that folder saw. Throws InputError.
void collect_sightings(BuildFolder const& folder, Sightings& sightings);

}  // namespace benchdock::host
