// A link is a comparison of two commits, reduced to what a history needs.
#pragma once

#include <tuple>

#include "model/history.hpp"

namespace benchdock::host {

/// One part of the recipe or of the settings that a link was measured with.
struct Condition {
  std::string scope;  // a glob for the instances that it bears on
  std::string name;
  std::string value;

  auto operator<=>(Condition const&) const = default;
};

inline constexpr char const* whole_scope = "*";

/// What a results file in a store has besides the usual fields.
struct LinkRecord {
  std::int64_t serial = 0;  // greater than that of every link that the store had before it
  Attempt attempt = Attempt::search;
  bool is_whole = false;  // it joins two neighbours, and is meant for all that is selected
  std::vector<Condition> conditions;
  std::vector<std::string> filters;         // each --filter and --exclude
  std::vector<Revision> skipped;            // the commits between the two
  std::vector<std::string> skipped_before;  // those that the line began with

  // These two repeat the file's comparisons in short, so that a large store can be read quickly.
  std::vector<std::string> unchanged;
  std::vector<Probe> probes;
};

struct Link : LinkRecord {
  Revision from;
  Revision to;
  std::string date;  // when it was measured
  std::string cpu;
  bool covers = false;  // it is whole and complete, so its two commits need no other link

  /// The clocks of two machines may disagree, so the date only breaks ties.
  auto age() const { return std::tie(serial, date); }
};

}  // namespace benchdock::host
