// Finds the ways in which a program depends on the world outside it, which goes on while the
// program is stopped, and which it shares with the other programs.
#pragma once

#include <sys/types.h>

#include <cstdint>

namespace benchdock::host {

struct Contacts {
  bool has_channel = false;  // a socket, a pipe or shared memory
  bool has_had_children = false;
  bool has_written_elsewhere = false;
  bool is_at_clock = false;  // it was stopped at a reading of the processor's time counter
};

/// What a program has been given to write to.
struct GivenOutlets {
  ino_t report_pipe = 0;
  std::int64_t bytes_written = 0;  // to that pipe, and to its standard output and error
};

/// The last two members are set only if `is_stopped`.
Contacts read_contacts(pid_t program, GivenOutlets const& given, bool is_stopped);

/// Adds up the contacts over one start of a program.
class ContactRecord {
 public:
  void add(Contacts const& seen, bool is_timed);

  /// Returns whether its timed loop may be waiting, without sleep, for something outside.
  bool may_spin() const;
  /// Returns whether it may use a fixed file or port without the clock agent seeing that.
  bool hides_claims(bool has_agent) const;

 private:
  Contacts ever_;
  int timed_looks_ = 0;
  int looks_at_clock_ = 0;
};

}  // namespace benchdock::host
