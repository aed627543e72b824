// The one way in which benchdock starts another process. No shell is ever in between.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <vector>

#include "support/files.hpp"

namespace benchdock::host {

using Environment = std::map<std::string, std::string>;

/// Puts an item first in a list such as LD_LIBRARY_PATH. If `variables` lacks the list, it starts
/// from this process's own value.
void prepend_to(Environment& variables, std::string const& name, std::string const& item);

struct ProcessOptions {
  std::vector<std::string> words;  // the program's name, then its arguments
  std::string executable;          // the file to run; if empty, words[0] is sought on the PATH
  Environment variables;           // these replace or add to the inherited ones
  std::string hidden_prefix;       // variables whose names start with this are not inherited

  /// The child's descriptor i is a copy of descriptors[i], or /dev/null where that is -1. It has
  /// no others, so it cannot write to what this process inherited, such as a build tool's pipes.
  std::vector<int> descriptors;

  bool has_own_session = false;  // so that it survives the closing of the terminal
};

struct ProcessExit {
  bool by_signal = false;
  int number = 0;  // of the signal, or the exit code
};

/// A child in a process group of its own, where Ctrl-C does not reach it. It starts with the
/// default action for every signal.
class Process {
 public:
  /// Throws std::system_error if it cannot be started.
  explicit Process(ProcessOptions const& options);
  Process(Process const&) = delete;
  Process& operator=(Process const&) = delete;

  /// Kills the whole group, and reaps the child.
  ~Process();

  pid_t id() const { return id_; }

  void signal_group(int signal) const;
  void signal_main_thread(int signal) const;

  /// Neither function reaps the child, so its id cannot pass to another process meanwhile.
  std::optional<ProcessExit> exit_if_ended() const;
  ProcessExit wait() const;

 private:
  pid_t id_ = 0;
};

struct CommandOutput {
  bool succeeded = false;
  std::string out;  // without white space at either end, like `errors`
  std::string errors;
};

/// Runs a program with empty input, and waits for it. Throws InputError if it cannot be started.
CommandOutput capture_output(std::vector<std::string> words, std::string hidden_prefix = {});

}  // namespace benchdock::host
