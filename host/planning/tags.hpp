// Decides what --tag and --exclude-tag let through.
#pragma once

#include "model/description.hpp"
#include "planning/manifest/manifest.hpp"

namespace benchdock::host {

struct TagChoice {
  std::set<std::string> wanted;  // if there are any, an instance must have one of them
  std::set<std::string> unwanted;

  bool empty() const { return wanted.empty() && unwanted.empty(); }
};

/// An instance has the tags of its entry and those of its case. There is one exception, which lets
/// an entry be passed over without loading its plugin: a tag that the manifest uses selects an
/// entry that has tags only if the entry lists it.
class TagFilter {
 public:
  TagFilter(TagChoice choice, Manifest const& manifest);

  /// Returns whether any case of the entry could pass.
  bool may_pass(Entry const& entry) const;
  bool passes(Entry const& entry, CaseInfo const& info);

  /// Adds a warning for each chosen tag that no entry has, and no case that `passes` has seen.
  void warn_of_unknown(std::vector<std::string>& warnings) const;

 private:
  bool is_up_to_cases(std::string const& tag, Entry const& entry) const {
    return entry.tags.empty() || !of_manifest_.contains(tag);
  }

  TagChoice choice_;
  std::set<std::string> of_manifest_;
  std::set<std::string> seen_;
};

}  // namespace benchdock::host
