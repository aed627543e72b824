// A tag that excludes always wins over one that selects.
#include "planning/tags.hpp"

#include <algorithm>

#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {

TagFilter::TagFilter(TagChoice choice, Manifest const& manifest) : choice_(std::move(choice)) {
  for (auto const& entry : manifest.entries)
    of_manifest_.insert(entry.tags.begin(), entry.tags.end());
  seen_ = of_manifest_;
}

bool TagFilter::may_pass(Entry const& entry) const {
  auto const has = [&](std::string const& tag) { return entry.tags.contains(tag); };
  auto const may_have = [&](std::string const& tag) {
    return has(tag) || is_up_to_cases(tag, entry);
  };
  return std::ranges::none_of(choice_.unwanted, has) &&
         (choice_.wanted.empty() || std::ranges::any_of(choice_.wanted, may_have));
}

bool TagFilter::passes(Entry const& entry, CaseInfo const& info) {
  seen_.insert(info.tags.begin(), info.tags.end());
  auto const case_has = [&](std::string const& tag) {
    return std::ranges::count(info.tags, tag) > 0;
  };
  auto const has = [&](std::string const& tag) {
    return entry.tags.contains(tag) || (case_has(tag) && is_up_to_cases(tag, entry));
  };
  return may_pass(entry) && std::ranges::none_of(choice_.unwanted, case_has) &&
         (choice_.wanted.empty() || std::ranges::any_of(choice_.wanted, has));
}

void TagFilter::warn_of_unknown(std::vector<std::string>& warnings) const {
  for (auto const* const tags : {&choice_.wanted, &choice_.unwanted}) {
    for (auto const& tag : *tags) {
      auto const warning = "nothing that is selected has the tag " + in_quotes(tag) +
                           suggest(tag, {seen_.begin(), seen_.end()});
      if (!seen_.contains(tag) && std::ranges::count(warnings, warning) == 0)
        warnings.push_back(warning);
    }
  }
}

}  // namespace benchdock::host
