// Starts child processes. All of benchdock uses this one way to do so, which never involves a
// shell.
#pragma once

#include <sys/types.h>

#include <sys/resource.h>
#include <map>
#include <optional>
#include <vector>

#include "support/files.hpp"
#include "support/units.hpp"

namespace benchdock::host {

using Environment = std::map<std::string, std::string>;

/// Returns the value of one of this process's variables, or an empty string if it is not set.
std::string variable_or_empty(std::string const& name);

/// Puts `item` at the front or the end of a colon-separated variable such as LD_LIBRARY_PATH. If
/// `variables` lacks the variable, the list starts from this process's own value.
void prepend_to(Environment& variables, std::string const& name, std::string const& item);
void append_to(Environment& variables, std::string const& name, std::string const& item);

/// Returns the items of such a variable, as a child with `variables` would see it.
std::vector<Path> folders_in(Environment variables, std::string const& name);

struct ProcessOptions {
  std::vector<std::string> words;  // the program's name, then its arguments
  std::string executable;          // the file to run; if empty, words[0] is sought on the PATH
  Environment variables;           // these replace or add to the inherited ones
  std::string hidden_prefix;       // variables whose names start with this are not inherited
  Path folder;                     // where the child starts; if empty, in the current folder

  /// The child's descriptor i is a copy of descriptors[i], or /dev/null if that is -1. The child
  /// gets no other descriptors, so it cannot write to any that this process inherited, such as a
  /// build tool's pipes.
  std::vector<int> descriptors;

  bool has_own_session = false;  // lets the child survive the closing of the terminal
};

struct ProcessExit {
  bool by_signal = false;
  int number = 0;  // the signal's number if `by_signal`, or else the exit code

  bool is_success() const { return !by_signal && number == 0; }
};

/// Returns words such as "exited with code 3" or "killed by SIGSEGV (Segmentation fault)".
std::string describe_exit(ProcessExit const& exit);

/// A child process in its own process group, which the terminal's Ctrl-C does not reach. The child
/// starts with the default action for every signal.
class Process {
 public:
  /// Starts the child. Throws std::system_error if that fails.
  explicit Process(ProcessOptions const& options);
  Process(Process const&) = delete;
  Process& operator=(Process const&) = delete;

  /// Kills the whole group, and reaps the child.
  ~Process();

  pid_t id() const { return id_; }
  Clock::time_point started() const { return started_; }

  void signal_group(int signal) const;
  void signal_main_thread(int signal) const;

  /// Does not wait, and does not reap the child, so its id cannot pass to another process.
  std::optional<ProcessExit> exit_if_ended() const;

  /// Waits for the child, and reaps it. The rest of its group is then left alone.
  ProcessExit wait(rusage* usage = nullptr);

 private:
  Clock::time_point started_;
  pid_t id_ = 0;
};

/// Replaces this process with the program, which inherits all that it has. If that fails, it prints
/// the cause and exits with 127, as a shell does.
[[noreturn]] void become_program(std::vector<std::string> const& words);

/// Returns the absolute path of a program that is named by a path or is on the PATH, if it exists.
std::optional<Path> find_program(std::string const& name);

struct CommandOutput {
  bool succeeded = false;
  std::string out;  // both `out` and `errors` are trimmed of white space
  std::string errors;
};

/// Runs a program with empty input, and waits for it. Throws InputError if it cannot be started.
CommandOutput capture_output(std::vector<std::string> words, std::string hidden_prefix = {});

/// Like capture_output, with any options but `descriptors`, and with `input` on standard input.
CommandOutput capture_with(ProcessOptions options, std::string_view input = {});

/// Like capture_output, but returns the standard output, and throws InputError if the program
/// fails.
std::string output_of(std::vector<std::string> words);

}  // namespace benchdock::host
