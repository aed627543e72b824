// There are two tests. One compares each input's first call with its later ones. The other catches
// code that knows the timed input alone, and has to allow for inputs that simply differ in cost.
#include "stats/audit.hpp"

#include <algorithm>
#include <cmath>

#include "support/median.hpp"

namespace benchdock::host {
namespace {

constexpr std::size_t min_calls = 3;
constexpr std::size_t calls_for_fine_limit = 6;
constexpr std::size_t ample_calls = 24;
constexpr double gross_factor = 3;
constexpr double beyond_hardware = 8;  // more than a branch predictor has been seen to gain
constexpr double fine_factor = 1.15;
constexpr double threaded_factor = 1.3;

double audit_ratio(AuditedCall const& call, double AuditedCall::* cheap) {
  return std::max(call.unseen_ns, 1.0) / std::max(call.*cheap, 1.0);
}

/// Returns a finding if at least this share of the calls is dearer than `cheap` by the factor.
std::optional<SkippedWork> find_among(std::span<AuditedCall const> calls,
                                      double AuditedCall::* cheap, double factor, double share) {
  std::vector<double> unseen;
  std::vector<double> repeated;
  for (auto const& call : calls) {
    if (audit_ratio(call, cheap) <= factor) continue;
    unseen.push_back(call.unseen_ns);
    repeated.push_back(call.*cheap);
  }
  if (unseen.size() < min_calls || unseen.size() < share * calls.size()) return std::nullopt;
  return SkippedWork{median_of(unseen), median_of(repeated)};
}

/// Returns a ratio to the timed input's cost that hardly any input of the case falls below. It lies
/// under the tenth percentile, by a multiple of that percentile's distance from the median.
double lowest_likely_ratio(std::span<AuditedCall const> calls) {
  std::vector<double> logs;
  for (auto const& call : calls)
    logs.push_back(std::log(audit_ratio(call, &AuditedCall::timed_ns)));
  std::ranges::sort(logs);
  auto const low = logs[(logs.size() - 1) / 10];
  auto const multiple = std::max(2.0, 24.0 / static_cast<double>(calls.size()));
  return std::exp(low - multiple * (median_of(logs) - low));
}

}  // namespace

std::optional<SkippedWork> find_skipped_work(std::span<AuditedCall const> calls, bool is_threaded,
                                             bool is_final) {
  if (calls.size() < min_calls) return std::nullopt;
  bool const is_fine = is_final && calls.size() >= calls_for_fine_limit;
  auto factor = is_threaded ? threaded_factor : fine_factor;
  // The first few calls may all be one worker's, in which the hardware's share was misjudged.
  if (!is_fine) factor = is_final ? gross_factor : beyond_hardware;
  if (auto const found = find_among(calls, &AuditedCall::repeated_ns, factor, 0.7)) return found;
  // Code may skip its work in only some of its workers.
  if (is_fine && !is_threaded) {
    for (auto const& [large, share] : {std::pair{gross_factor, 0.5}, {beyond_hardware, 0.25}}) {
      if (auto const found = find_among(calls, &AuditedCall::repeated_ns, large, share))
        return found;
    }
  }
  if (!is_final) return std::nullopt;
  // A slow set-up leaves time for few unseen inputs, and then only a huge difference counts.
  if (auto const least = is_fine ? factor : 2 * beyond_hardware; lowest_likely_ratio(calls) > least)
    return find_among(calls, &AuditedCall::timed_ns, least, 0.7);
  if (!is_fine) return std::nullopt;
  // Likewise, it may know the timed input in only some of them.
  auto const cheapest = std::ranges::min(calls, {}, &AuditedCall::timed_ns).timed_ns;
  std::vector<AuditedCall> cheap(calls.begin(), calls.end());
  std::erase_if(cheap,
                [&](AuditedCall const& call) { return call.timed_ns > gross_factor * cheapest; });
  if (is_threaded || cheap.size() < min_calls || cheap.size() == calls.size() ||
      lowest_likely_ratio(cheap) <= gross_factor)
    return std::nullopt;
  return find_among(cheap, &AuditedCall::timed_ns, gross_factor, 0.7);
}

bool needs_more_calls(std::span<AuditedCall const> calls, bool is_threaded) {
  if (calls.empty() || calls.size() >= ample_calls) return false;
  std::vector<double> ratios;
  for (auto const& call : calls) ratios.push_back(audit_ratio(call, &AuditedCall::timed_ns));
  auto const fine = is_threaded ? threaded_factor : fine_factor;
  return median_of(ratios) > (calls.size() < calls_for_fine_limit ? fine : gross_factor);
}

}  // namespace benchdock::host
