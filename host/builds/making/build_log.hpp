// Runs the commands of a build, keeps what they print, and reports their progress.
#pragma once

#include <functional>

#include "support/error.hpp"
#include "support/process.hpp"

namespace benchdock::host {

/// How builds talk to whoever asked for them.
struct BuildEvents {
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

class BuildLog {
 public:
  /// `subject` names what is being built, in messages.
  BuildLog(Path file, std::string subject, BuildEvents const& events);

  /// Runs a command in `folder`. If it fails, throws BuildFailed with the end of the log. The
  /// command and its children are ended if a stop is requested, or if this process dies.
  void run(std::vector<std::string> const& words, Path const& folder = {},
           Environment const& variables = {});

 private:
  std::vector<std::string> last_lines(std::size_t count) const;

  Path path_;
  Descriptor file_;
  std::string subject_;
  BuildEvents const& events_;
};

}  // namespace benchdock::host
