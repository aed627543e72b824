// A worker's process: this executable, started afresh in a process group of its own.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>

#include "support/files.hpp"

namespace benchdock::host {

using Environment = std::map<std::string, std::string>;

/// Puts an item first in a list such as LD_LIBRARY_PATH, which may come from the host's
/// environment.
void prepend_to(Environment& variables, std::string const& name, std::string const& item);

struct Exit {
  bool by_signal = false;
  int number = 0;  // of the signal, or the exit code
};

class Process {
 public:
  /// `variables` are laid over the host's. Standard input is empty.
  explicit Process(Environment const& variables);
  Process(Process const&) = delete;
  Process& operator=(Process const&) = delete;

  /// Kills the whole group.
  ~Process();

  pid_t id() const { return id_; }
  int socket() const { return socket_.get(); }
  int output() const { return output_.get(); }  // its standard output and error

  void signal_group(int signal) const;
  void signal_main_thread(int signal) const;

  /// Does not wait. The process is reaped only by the destructor, so its id cannot be reused.
  std::optional<Exit> exit() const;

 private:
  pid_t id_ = 0;
  Descriptor socket_;
  Descriptor output_;
};

}  // namespace benchdock::host
