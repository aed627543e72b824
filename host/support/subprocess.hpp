// Runs another program, with no shell in between.
#pragma once

#include <string>
#include <vector>

namespace benchdock::host {

struct SubprocessOutput {
  bool succeeded = false;
  std::string out;
  std::string errors;
};

/// Finds `words[0]` on the PATH, and waits for it. Ctrl-C does not reach it, and nor do variables
/// whose names start with `hidden_prefix`. Throws InputError if it cannot be started.
SubprocessOutput run_subprocess(std::vector<std::string> words,
                                std::string_view hidden_prefix = {});

}  // namespace benchdock::host
