// Looks for one rule's `match` in the lines of one stream.
#pragma once

#include "sightings.hpp"

namespace figures {

class PatternSearch {
 public:
  /// Both must outlive the search. `rule` must have a `match`.
  PatternSearch(Rule const& rule, Sightings& sightings) : rule_(rule), sightings_(sightings) {}

  void take(std::string_view line);

 private:
  Rule const& rule_;
  Sightings& sightings_;
  std::optional<Sighting> heading_;  // what the latest heading has said
};

}  // namespace figures
