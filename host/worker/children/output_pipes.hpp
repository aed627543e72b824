// Takes a command's output streams at a small cost, however much it writes.
#pragma once

#include <vector>

#include "support/units.hpp"
#include "worker/children/output_file.hpp"

namespace benchdock::host {

class OutputPipes {
 public:
  /// Returns the descriptor for one more of the command's streams. What comes through it is thrown
  /// away, unless there is a file to keep it in.
  int add(OutputFile const* kept = nullptr);

  /// Call this once the command has started.
  void close_inlets();

  /// Returns whether some process may still write.
  bool is_open() const;

  /// Waits up to `limit` for output, and takes it. It returns early when a pipe is closed. Throws
  /// InputError if a stream that is kept gets too long.
  void drain(Seconds limit);

  /// Returns the last lines of the stream that was added last.
  std::string tail() const;

 private:
  struct Pipe {
    Descriptor outlet;
    Descriptor inlet;
    OutputFile const* kept;
    std::string tail;
  };

  /// Returns whether any of the pipes has one of the events, or has been closed.
  bool await(short events, Seconds limit) const;
  static void empty(Pipe& pipe);
  static void keep(Pipe& pipe);

  std::vector<Pipe> pipes_;
};

}  // namespace benchdock::host
