// The limits take turns with the fastest member, so a clock that drifts moves both alike.
#include "engine/tune/limits.hpp"

#include "engine/measure/round_runner.hpp"
#include "model/id.hpp"
#include "stats/layouts.hpp"

namespace benchdock::host {
namespace {

constexpr char const* limits_plugin = "cpu_limits";

double mean_time_of(Samples const& samples) {
  return samples.is_ok() && !worker_means(samples.series).empty()
             ? estimate_time(samples.series, samples.layouts.count).value
             : std::numeric_limits<double>::infinity();
}

Instance limit_instance(std::string const& name, Params params, Samples const& kernel) {
  bool const uses_threads = is_threaded(kernel.totals) || kernel.worker_result.concurrency > 1;
  params.emplace_back("all_threads", uses_threads);
  auto const case_name = limits_plugin + ("/" + name);
  return {make_id(case_name, params), case_name, params};
}

}  // namespace

bool load_limits(Catalog& catalog) {
  if (catalog.index().find(limits_plugin) == nullptr) return false;
  catalog.load(limits_plugin);
  return true;
}

void add_limits(Group const& group, std::vector<Samples>& samples, Launcher& launcher) {
  constexpr std::size_t round_count = 4;
  constexpr double time_share = 0.005;
  auto const& kernel = *std::ranges::min_element(samples, {}, mean_time_of);
  auto const& declared = kernel.worker_result;
  if (std::isinf(mean_time_of(kernel)) || kernel.kind != WorkKind::plugin ||
      kernel.clock != ClockKind::wall || find_named(kernel.readings, peak_bytes_counter) != nullptr)
    return;

  Group turns{.name = group.name,
              .members = {group.members[&kernel - samples.data()]},
              .settings = group.settings};
  if (declared.flops > 0 && declared.has_doubles.has_value())
    turns.members.push_back(limit_instance(
        "arithmetic", {{"type", std::string(*declared.has_doubles ? "float64" : "float32")}},
        kernel));
  if (declared.bytes > 0)
    turns.members.push_back(limit_instance(
        "read", {{"bytes", std::int64_t{std::llround(declared.bytes.value_or(0))}}}, kernel));
  if (turns.members.size() == 1) return;

  RoundRunner rounds(turns, launcher, Precautions::taken_in(samples), nullptr, Scrutiny::light);
  auto const& measured = rounds.samples();
  std::vector<double> shares(measured.size());
  for (std::size_t round = 0; round < round_count; ++round) {
    std::ranges::transform(measured, shares.begin(), &Samples::is_ok);
    rounds.run(round, shares, time_share * group.settings->time);
  }
  auto const drift = mean_time_of(measured[0]) / mean_time_of(kernel);
  for (auto const& limit : std::span(measured).subspan(1)) {
    auto const& work = limit.worker_result;
    auto const rate =
        work.flops.value_or(work.bytes.value_or(0)) * 1e9 / mean_time_of(limit) * drift;
    if (!std::isnormal(rate)) continue;
    for (auto& member : samples)
      member.add_reading(work.flops ? peak_flops_counter : peak_bytes_counter, {rate});
  }
}

}  // namespace benchdock::host
