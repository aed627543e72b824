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
  Launcher& launcher_;
  std::unique_ptr<CodeFiles> files_;
};

}  // namespace benchdock::host
