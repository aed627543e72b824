// What differs between the sides of a run, for the threads that trace its instances.
#pragma once

#include <mutex>

#include "engine/catalogs.hpp"
#include "engine/reach/traced_member.hpp"
#include "reach/side_pair.hpp"
#include "support/scratch_folder.hpp"

namespace benchdock::host {

/// `side` is that of a candidate, unless it says otherwise.
class SideChanges {
 public:
  SideChanges(Catalogs& catalogs, LayoutStore& store);

  /// Returns the folder for the traced workers of any side.
  Path folder_of(std::size_t side) const { return scratch_.path() / std::to_string(side); }

  /// Returns the changes that the two members of a group have used.
  std::vector<Change> reached_by(Subject const& candidate, TracePair traces);

  /// Returns a message if the member, which may be on any side, has not used its own files.
  std::optional<std::string> find_mix_up(Subject const& member, TracedMember const& traced);

  bool has_more_to_reach(Subject const& candidate);
  void note_run(std::size_t side, Trace const& trace);

  /// Returns the project's changed functions that no trace has seen to run.
  std::vector<Change> not_benchmarked() const;

 private:
  std::vector<Side> const& sides_;
  ScratchFolder scratch_;
  std::mutex mutex_;
  std::map<std::size_t, SidePair> pairs_;
};

}  // namespace benchdock::host
