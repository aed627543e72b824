// What a traced worker and its descendants have done. The tracer writes it down as it happens, so
// the record is whole whenever the worker has answered.
#pragma once

#include <map>
#include <set>

#include "support/files.hpp"

namespace benchdock::host {

/// The offsets of the functions to watch, for each file by its real path.
using Breakpoints = std::map<std::string, std::set<std::uint64_t>>;

/// Both throw InputError.
void write_breakpoints(Path const& file, Breakpoints const& breakpoints);
Breakpoints read_breakpoints(Path const& file);

struct UsedFile {
  std::string real_path;
  std::string stamp;     // when it was first used
  bool is_read = false;  // as opposed to only asked about, or loaded as code
  bool is_listed = false;
  bool is_run = false;

  bool has_existed() const { return stamp != "absent"; }
};

struct Trace {
  bool has_begun = false;  // false if the system does not allow tracing
  bool has_unknown_inputs = false;
  std::size_t file_calls = 0;  // to the thousand
  /// By the path that was used. It lacks those that were written first.
  std::map<std::string, UsedFile> files;
  std::set<std::string> real_paths;  // of all the files that were used or written
  std::set<std::string> written;
  Breakpoints hits;

  /// Adds what is in a record, which may not exist.
  void add(Path const& record);
};

enum class TraceEvent : char {
  begun = 'b',
  unknown_input = 'u',
  thousand_calls = 'c',
  looked = 'l',
  read = 'r',
  listed = 'd',
  run = 'x',
  written = 'w',
  hit = 'h'
};

/// Returns an event as a record has it. `detail` is a file's stamp, or the offset of a hit.
std::string record_of(TraceEvent event, std::string const& path = {},
                      std::string const& real_path = {}, std::string const& detail = {});

}  // namespace benchdock::host
