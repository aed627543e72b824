// Passes what a plugin prints on to standard error, up to a limit, and keeps the end of it.
#pragma once

#include <string>

namespace benchdock::host {

class OutputRelay {
 public:
  /// Reads what is there now, without waiting. False once the pipe has no writer.
  bool drain(int pipe);

  /// The last few lines.
  std::string tail() const;

  /// Passes on an unfinished line, and starts afresh.
  void finish();

 private:
  std::string unfinished_;
  std::string tail_;
  std::size_t total_ = 0;
};

}  // namespace benchdock::host
