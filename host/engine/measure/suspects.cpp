// The further workers are short, as only their audits matter.
#include "engine/measure/suspects.hpp"

#include <algorithm>

namespace benchdock::host {

void confirm_suspicions(RoundRunner& rounds, std::size_t first, Settings const& settings) {
  constexpr std::size_t further_workers = 8;
  constexpr double share_for_each = 0.01;
  auto& samples = rounds.samples();
  std::vector<double> shares;
  std::ranges::transform(samples, std::back_inserter(shares), &Auditor::doubts);
  if (std::ranges::max(shares) == 0) return;
  auto measured = samples;
  for (std::size_t i = 0; i < further_workers && std::ranges::max(shares) > 0; ++i) {
    rounds.run(first + i, shares, share_for_each * settings.time);
    for (std::size_t j = 0; j < shares.size(); ++j) shares[j] = samples[j].is_ok() ? shares[j] : 0;
  }
  for (std::size_t i = 0; i < samples.size(); ++i) {
    measured[i].audited = samples[i].audited;
    if (samples[i].is_ok()) samples[i] = std::move(measured[i]);
  }
}

}  // namespace benchdock::host
