// Passes what a plugin prints on to the front end, up to a limit, and keeps the end of it.
#pragma once

#include <functional>
#include <string>

namespace benchdock::host {

using OutputSink = std::function<void(std::string_view)>;

class OutputRelay {
 public:
  explicit OutputRelay(OutputSink sink) : sink_(std::move(sink)) {}

  /// Reads what is there now, without waiting. False once the pipe has no writer.
  bool drain(int pipe);

  /// The last few lines.
  std::string tail() const;

  /// Passes on an unfinished line, and starts afresh.
  void finish();

 private:
  OutputSink sink_;
  std::string unfinished_;
  std::string tail_;
  std::size_t total_ = 0;
};

}  // namespace benchdock::host
