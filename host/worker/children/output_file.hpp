// Keeps what a child prints, and compares it with what another printed.
#pragma once

#include "support/files.hpp"

namespace benchdock::host {

/// How much of the end of an output is kept for a message.
inline constexpr std::size_t tail_bytes = 2000;

/// Returns the last few lines of such an end.
std::string last_words_in(std::string const& tail);

/// A nameless temporary file that takes one of a child's output streams.
class OutputFile {
 public:
  /// Throws InputError if it cannot be made.
  OutputFile();

  int descriptor() const { return file_.get(); }
  void clear() const;
  std::string read(std::int64_t offset, std::size_t max_bytes) const;
  std::int64_t size() const;
  /// Returns its last few lines.
  std::string tail() const;

 private:
  Descriptor file_;
};

std::string digest_of(OutputFile const& file);

/// Returns words such as `in line 3: expected "a", found "b"`. The files must differ.
std::string first_difference(OutputFile const& expected, OutputFile const& found);

}  // namespace benchdock::host
