// Collects what the rules find. A sighting stays text until the output has ended, since only the
// last one of a figure counts, and a line of progress may well say 0.
#pragma once

#include <benchdock/harness.hpp>
#include <map>
#include <set>

#include "declaration.hpp"

namespace figures {

inline constexpr std::size_t max_figures = 10'000;
inline constexpr std::size_t max_name_bytes = 1000;

struct Sighting {
  Rule const* rule;
  std::vector<std::string> name_parts = {};
  std::string value = {};
  char decimal_mark = rule->decimal_mark;
  std::optional<std::string> unit = {};  // if it was printed
  std::string line = {};                 // where it was found
  std::string flaw = {};  // why the value cannot be trusted, if that is known already
};

class Sightings {
 public:
  /// Throws std::runtime_error past the limits.
  void add(Sighting sighting);

  bool has_any(Rule const& rule) const { return rules_.contains(&rule); }

  /// Returns the figures, in the order in which each was first seen.
  std::vector<benchdock::harness::Figure> figures() const;

 private:
  struct Entry {
    std::string name;  // empty if the rule names no case
    std::int64_t namesakes = 0;
    Sighting last;
  };

  std::vector<Entry> entries_;
  std::map<std::pair<std::string, std::string>, std::size_t> latest_;  // by name and metric
  std::set<Rule const*> rules_;
};

}  // namespace figures
