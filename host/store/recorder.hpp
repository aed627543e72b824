// Keeps a run's results safe on disk while the run is in progress.
//
// Each finished group is appended to FILE.journal at once. FILE itself is rewritten only as often
// as is cheap, so the cost of saving stays proportional to the length of the run. The journal also
// serves as a lock against other runs, and is removed once FILE holds all the results.
#pragma once

#include "model/results.hpp"
#include "support/files.hpp"
#include "support/units.hpp"

namespace benchdock::host {

/// Reads a results file. If a killed or running run has left a journal with more results, it
/// returns the journal's results instead.
Results read_saved(Path const& path);

/// Throws InputError if `out`, as the user wrote it, names a file that the command reads.
void require_out_is_not_input(std::optional<std::string> const& out, Path const& input);

class Recorder {
 public:
  /// Throws InputError if the file cannot be written, or if another run is writing it.
  explicit Recorder(Path const& path);
  Recorder(Recorder const&) = delete;
  Recorder& operator=(Recorder const&) = delete;
  ~Recorder();

  /// Returns the results that an earlier run left in the journal or the file, if there are any.
  std::optional<Results> earlier() const;

  /// `record` saves the results so far, and `finish` writes the final file and removes the journal.
  /// Both throw if they cannot write. Between calls, results and comparisons may only be appended.
  void record(Results const& results);
  void finish(Results const& results);

 private:
  Path path_;
  Path journal_path_;
  Descriptor journal_;  // not open if the output is a pipe or a device
  bool has_begun_ = false;
  std::size_t results_written_ = 0;
  std::size_t comparisons_written_ = 0;
  std::size_t context_written_ = 0;
  Clock::time_point next_save_;
};

}  // namespace benchdock::host
