// Looks for the rules' `json` paths in the documents of one stream.
#pragma once

#include <span>

#include "sightings.hpp"

namespace figures {

/// A document starts a line. Any number of them may stand among other lines.
class JsonSearch {
 public:
  /// Both must outlive the search.
  JsonSearch(std::span<Rule const> rules, Sightings& sightings);

  void take(std::string_view line);

  /// Returns why the longest text that looked like a document is none, or an empty string.
  std::string finish();

 private:
  std::vector<Rule const*> rules_;
  Sightings& sightings_;
  std::string text_;  // from the start of the first document on
};

}  // namespace figures
