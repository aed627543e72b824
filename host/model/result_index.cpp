// Indexes results by side and id.
#include "model/result_index.hpp"

namespace benchdock::host {

ResultIndex::ResultIndex(Results const& results) {
  for (auto const& result : results.results) results_[{result.side, result.id}] = &result;
}

Result const* ResultIndex::find(std::string_view side, std::string_view id) const {
  auto const found = results_.find({side, id});
  return found == results_.end() ? nullptr : found->second;
}

}  // namespace benchdock::host
