// Finds what differs between a baseline and one candidate, and which of that an instance has used.
#pragma once

#include "builds/layouts/layout_store.hpp"
#include "model/change.hpp"
#include "reach/code_change.hpp"
#include "reach/leftovers.hpp"
#include "reach/trace.hpp"

namespace benchdock::host {

/// A changed function that has been seen to run, or that has not.
struct FunctionPlace {
  Path file;
  std::string symbol;
  std::uint64_t address = 0;  // 0 if it is not linked
};

struct Reach {
  std::vector<FunctionPlace> functions;
  std::set<Change> files;

  bool is_empty() const { return functions.empty() && files.empty(); }
};

using TracePair = std::array<Trace const*, 2>;

/// `which` is as in SideTrees. One thread may use it at a time.
class SidePair {
 public:
  SidePair(SideTrees trees, LayoutStore& store);

  SideTrees& trees() { return trees_; }
  FileContents& contents() { return contents_; }

  void add_breakpoints(std::size_t which, Breakpoints& breakpoints) const;

  /// `has_interpreter` says that the instance can look up any symbol, and start any program.
  Reach reach_of(TracePair traces, bool has_interpreter);

  /// Returns whether anything differs that a run may use, though a short one did not.
  bool has_more_to_reach(bool has_interpreter);

  /// Notes the functions that the candidate has run.
  void note_run(Trace const& trace);
  /// Returns the candidate's changed functions that have run, or those that have not.
  std::vector<FunctionPlace> new_code(bool has_run) const;

 private:
  struct ChangedFile {
    FilePair files;
    FileChange change;
    std::array<std::multimap<std::uint64_t, std::size_t>, 2> by_offset;  // the functions' indices
    std::set<std::size_t> have_run;
  };

  void add_changed_code(std::size_t which, TracePair traces, bool has_interpreter, Reach& reach);
  std::optional<std::string> use_of_exports(ChangedFile const& changed, std::size_t which,
                                            Trace const& trace, bool has_interpreter);
  /// The files outside both sides that only one side has used. A file's name leads to its path, if
  /// it existed.
  using Detours = std::map<std::string, std::optional<Path>>;
  Detours detours_of(std::size_t which, TracePair traces) const;
  bool differs(std::size_t which, std::string const& path, UsedFile const& file, TracePair traces,
               Detours const& others_detours);

  SideTrees trees_;
  FileContents contents_;
  std::vector<ChangedFile> changed_;
  std::optional<Leftovers> leftovers_;
};

}  // namespace benchdock::host
