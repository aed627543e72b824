// Keeps up the worker's side of programs/guards.h.
#pragma once

#include "model/slice.hpp"
#include "support/files.hpp"

namespace benchdock::host {

class Guards {
 public:
  /// `common_file` is the worker's own opening of a file that other workers open too.
  explicit Guards(Descriptor common_file);

  /// The supervisor freezes a worker only while that waits for its next message.
  void begin_waiting() const;
  void end_waiting(bool was_frozen) const;

  /// A case's files and ports are its own from the first of these to the second.
  void begin_case();
  Collision end_case() const;

 private:
  /// The children that a plugin forks share this memory.
  struct Page {
    std::int64_t stop_count;
    std::int64_t has_collided;
  };

  Descriptor common_file_;
  Page volatile* page_;
  long faults_of_children_ = 0;  // when the case began
};

}  // namespace benchdock::host
