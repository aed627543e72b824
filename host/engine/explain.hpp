// Profiles the instances of a group that has been judged, and finds the causes of its changes.
#pragma once

#include "engine/measure/launcher.hpp"
#include "model/samples.hpp"

namespace benchdock::host {

class CodeFiles;

class Explainer {
 public:
  explicit Explainer(Launcher& launcher);
  Explainer(Explainer const&) = delete;
  Explainer& operator=(Explainer const&) = delete;
  ~Explainer();

  /// `members` and `comparisons` are the group's. In a comparison of sides, only a change is
  /// explained. Whatever goes wrong is a warning, and no time or verdict is touched.
  void explain(Group const& group, std::vector<Samples> const& samples, bool compares_sides,
               std::span<Result> members, std::span<Comparison> comparisons);

 private:
  struct Sampled;

  std::vector<Sampled> sample(Group const& group, std::vector<Samples> const& samples,
                              std::vector<bool> const& chosen);

  Launcher& launcher_;
  /// By run_key, and by the members that were chosen.
  std::map<std::pair<std::string, std::vector<bool>>, std::vector<Sampled>> of_shared_runs_;
  std::unique_ptr<CodeFiles> files_;
};

}  // namespace benchdock::host
