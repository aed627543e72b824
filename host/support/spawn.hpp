// The system calls that start a child. Other code uses Process.
#pragma once

#include "support/process.hpp"

namespace benchdock::host {

/// Returns the words as execve takes them. They must outlive the result.
std::vector<char*> pointers_to(std::vector<std::string> const& words);

/// Prepares all that a child needs, so that starting it takes as little time as it can.
class Spawn {
 public:
  /// `options` must outlive this object. Each of `environment` is NAME=VALUE.
  Spawn(ProcessOptions const& options, std::vector<std::string> environment);

  /// Returns the child's id once it runs its program. Throws std::system_error if it cannot.
  pid_t start() const;

 private:
  /// Runs in the child. Returns only if it fails, with errno set.
  void become_child() const;

  ProcessOptions const& options_;
  std::vector<std::string> environment_;
  std::vector<char*> word_pointers_;
  std::vector<char*> environment_pointers_;
  std::vector<int> sources_;
  std::vector<Descriptor> copies_;
  int descriptor_limit_ = 0;  // above all that are open
};

}  // namespace benchdock::host
