// Keeps a run's results safe on disk while it goes on.
//
// Each finished group is appended to FILE.journal at once. FILE itself is replaced whole, as often
// as that costs little, so saving takes time in step with the work. The journal is also the lock,
// and is removed once FILE holds all of it.
#pragma once

#include "model/results.hpp"
#include "support/files.hpp"
#include "support/units.hpp"

namespace benchdock::host {

/// The file's results, or the journal's if a killed or running run has left one.
Results read_saved(Path const& path);

/// Throws InputError if `out`, as the user wrote it, names a file that the command reads.
void require_out_is_not_input(std::optional<std::string> const& out, Path const& input);

class Recorder {
 public:
  /// Throws InputError if the file cannot be written, or another run has it.
  explicit Recorder(Path const& path);
  Recorder(Recorder const&) = delete;
  Recorder& operator=(Recorder const&) = delete;
  ~Recorder();

  /// What an earlier run has left, if anything.
  std::optional<Results> earlier() const;

  /// Each throws if it cannot write. Results and comparisons may only have been appended since the
  /// last call.
  void record(Results const& results);
  void finish(Results const& results);

 private:
  Path path_;
  Path journal_path_;
  Descriptor journal_;  // none for a pipe or a device
  bool has_begun_ = false;
  std::size_t results_written_ = 0;
  std::size_t comparisons_written_ = 0;
  std::size_t context_written_ = 0;
  Clock::time_point next_save_;
};

}  // namespace benchdock::host
