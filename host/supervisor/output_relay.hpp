// Forwards a plugin's output to the front end, up to a size limit. It also keeps the last lines, to
// show with a worker failure.
#pragma once

#include <functional>
#include <string>

namespace benchdock::host {

using OutputSink = std::function<void(std::string_view)>;

class OutputRelay {
 public:
  explicit OutputRelay(OutputSink sink) : sink_(std::move(sink)) {}

  /// Reads the output that is available, without waiting. Returns false once the pipe has no
  /// writer.
  bool drain(int pipe);

  /// Returns the last few lines of the output.
  std::string tail() const;

  /// Forwards any unfinished line, says how much output was over the limit, and resets the relay.
  void finish();

 private:
  OutputSink sink_;
  std::string unfinished_;
  std::string tail_;
  std::size_t total_ = 0;
};

}  // namespace benchdock::host
