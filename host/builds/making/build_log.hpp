// Runs the commands of a build, keeps what they print, and reports their progress.
#pragma once

#include <functional>

#include "builds/command_words.hpp"
#include "builds/watch/build_watch.hpp"
#include "support/error.hpp"
#include "support/process.hpp"

namespace benchdock::host {

/// How builds talk to whoever asked for them.
struct BuildEvents {
  std::function<void(std::string const&)> on_warning;
  std::function<void(std::string const&)> on_notice;
  /// Receives the build's latest line of output, and an empty line when a command is over.
  std::function<void(std::string const&)> on_progress;
  std::stop_token stop;
};

/// The code did not build, as opposed to a mistake in the request.
struct BuildFailed : InputError {
  BuildFailed(std::string const& message, Path whole_log)
      : InputError(message), log(std::move(whole_log)) {}

  Path log;
};

/// Returns a digest of the variables that a build inherits.
std::string digest_of_environment();

class BuildLog {
 public:
  /// `subject` names what is being built, in messages. `ignored` names folders whose files are no
  /// inputs. The folder must have its tools.
  BuildLog(BuildFolder folder, std::string subject, bool is_watched, Words const& ignored,
           BuildEvents const& events);

  /// Runs a command in `folder`. If it fails, throws BuildFailed with the end of the log. The
  /// command and its children are ended if a stop is requested, or if this process dies.
  void run(Words const& words, Path const& folder = {}, Environment variables = {});

  /// Finds out, by a trial, whether the commands will be watched.
  bool is_watching();

  Sightings const& sightings() const { return sightings_; }

 private:
  bool succeeds(Words const& words, Path const& folder, Environment variables);
  std::vector<std::string> last_lines(std::size_t count) const;

  BuildFolder folder_;
  Descriptor file_;
  std::string subject_;
  Words watcher_;
  Environment variables_;
  Sightings sightings_;
  BuildEvents const& events_;
};

}  // namespace benchdock::host
