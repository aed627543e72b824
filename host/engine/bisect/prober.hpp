// Builds and compares the commits that a search asks for.
#pragma once

#include "engine/bisect/search.hpp"
#include "engine/planned_run.hpp"

namespace benchdock::host {

class Prober {
 public:
  /// `results` compares the first and the last of the commits. Each new probe is added to its
  /// `bisection`, and `save` is then called. A probe that is there already is not measured again.
  Prober(RunRequest request, SideResolver& resolver, std::vector<Revision> const& commits,
         Services services, Results& results, std::function<void()> save);

  /// Returns the comparisons in `results` as probes, by their metrics. Time comes first.
  Named<std::vector<Probe>> ends() const;

  /// Does what CompareCommits describes, for one metric. Each comparison gives the probes of all
  /// the metrics, so their searches share it. Throws Stopped.
  std::optional<std::vector<Probe>> compare(std::string const& metric, CommitPair pair,
                                            std::vector<std::string> const& ids, Attempt attempt);

 private:
  Probe const* recall(CommitPair pair, std::string const& id, Attempt attempt,
                      std::string const& metric = time_name) const;
  Results measure(CommitPair pair, std::set<std::string> const& ids, Attempt attempt);
  std::vector<Probe> probes_of(Results const& results, CommitPair pair, Attempt attempt) const;

  RunRequest request_;
  SideResolver& resolver_;
  std::vector<Revision> const& commits_;
  Services services_;
  Results const& ends_;
  Bisection& log_;
  std::function<void()> save_;
  /// Maps an instance's id at either end to the one that it is known by. They differ if its case
  /// has gained a parameter.
  std::map<std::string, std::string> known_ids_;
  std::map<std::string, Result const*> oldest_results_;  // by known id; may be null
  std::set<std::string> without_rare_costs_;
};

}  // namespace benchdock::host
