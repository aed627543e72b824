// Looks up the two results that a comparison refers to.
#pragma once

#include <map>

#include "model/results.hpp"

namespace benchdock::host {

/// Holds pointers into the Results, which must outlive the index and stay unchanged.
class ResultIndex {
 public:
  explicit ResultIndex(Results const& results);

  /// These two functions return null if their side lacks the instance.
  Result const* baseline(Comparison const& of) const;
  Result const* candidate(Comparison const& of) const;

  /// Returns the candidate's result, or the baseline's if the candidate's side lacks the instance.
  Result const* either(Comparison const& of) const {
    auto const* const found = candidate(of);
    return found != nullptr ? found : baseline(of);
  }

 private:
  bool are_strangers(Comparison const& of) const;
  Result const* find(std::string_view side, std::string_view id) const;

  std::map<std::pair<std::string_view, std::string_view>, Result const*> results_;
};

}  // namespace benchdock::host
