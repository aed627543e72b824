// A member is charged the time of a run that it did not wait for, so that it gets just the rounds
// that it would get alone.
#include "engine/measure/round_sharing.hpp"

#include <algorithm>

#include "engine/work/printout_work.hpp"

namespace benchdock::host {

RoundSharing::RoundSharing(Group const& group, std::vector<Member*> const& members,
                           std::size_t number, RunKind kind, Launcher& launcher)
    : group_(group), number_(number), kind_(kind), launcher_(launcher) {
  std::set<std::string> keys;
  for (auto* const member : members) {
    if (auto const key = run_key(member->instance, *group.settings); !key.empty())
      takers_.push_back({*member, key, keys.insert(key).second});
  }
  if (keys.empty()) return;
  round_ = launcher.shared_runs().find(group, number, kind, keys);
  for (auto& taker : takers_) taker.runs = taker.runs && round_ == nullptr;
}

bool RoundSharing::needs_worker(Member const& member) const {
  return std::ranges::none_of(
      takers_, [&](Taker const& taker) { return &taker.member == &member && !taker.runs; });
}

Seconds RoundSharing::hand_out() {
  if (takers_.empty()) return {};
  bool const is_new = round_ == nullptr;
  if (is_new) round_ = &launcher_.shared_runs().add(number_, kind_);
  round_->takers.insert(group_.name);
  for (auto const& [member, key, runs, earlier_seconds] : takers_) {
    if (!runs) continue;
    auto const& samples = member.samples;
    // A worker that has crashed or hung has left only its failure.
    auto const printed = samples.current.run ? samples.current.run
                                             : std::make_shared<PrintingRun const>(
                                                   samples.worker_result, Printout{});
    round_->runs[key] = {printed, samples.current.run ? std::nullopt : samples.fault,
                         samples.wall_seconds - earlier_seconds};
  }
  Seconds spared{};
  for (auto const& [member, key, runs, earlier_seconds] : takers_) {
    if (runs) continue;
    auto const& run = round_->runs.at(key);
    auto& samples = member.samples;
    add_part_of(run.printed, member.instance, *launcher_.plugins_of(member.instance).front(),
                samples);
    samples.series.resize(samples.current.round + 1);
    if (run.fault) samples.fault = run.fault;
    samples.wall_seconds += run.wall_seconds;
    if (!is_new) spared += Seconds(run.wall_seconds);
  }
  return spared;
}

}  // namespace benchdock::host
