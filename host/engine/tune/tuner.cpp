// The groups of one case are raced together, since what one shows of a variant matters to the
// others.
#include "engine/tune/tuner.hpp"

#include <list>

#include "engine/tune/limits.hpp"
#include "engine/tune/race.hpp"
#include "model/variants.hpp"
#include "support/digest.hpp"
#include "support/machine.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string variant_name(Group const& group, std::size_t member) {
  auto const& instance = group.members[member];
  return variant_of(
      {.case_name = instance.case_name, .params = instance.params, .variants = group.variants});
}

/// Returns the variant that is nearest to the best over all the glances, or an empty name.
std::string all_rounder_of(std::list<Race> const& races) {
  std::map<std::string, std::pair<std::size_t, double>> scores;  // the higher, the better
  for (auto const& race : races) {
    for (auto const& [member, ratio] : race.glanced_ratios()) {
      auto& [count, log_sum] = scores[variant_name(race.group(), member)];
      ++count;
      log_sum -= std::log(ratio);
    }
  }
  if (races.size() < 2 || scores.empty()) return {};
  return std::ranges::max_element(scores, {}, [](auto const& item) { return item.second; })->first;
}

class Tuner {
 public:
  Tuner(std::size_t groups, bool has_limits, Services const& services, Bench& bench,
        Collector& collector)
      : groups_left_(groups),
        has_limits_(has_limits),
        services_(services),
        bench_(bench),
        collector_(collector) {}

  std::size_t groups_left() const { return groups_left_; }

  void tune_case(std::span<Group const* const> groups) {
    std::list<Race> races;
    for (auto const* const group : groups) {
      services_.observer.on_group_progress(*group, 0);
      races.emplace_back(*group, bench_.launcher).glance();
    }
    failed_.clear();
    all_rounder_ = all_rounder_of(races);
    for (; !races.empty(); races.pop_front(), --groups_left_) finish(races.front());
  }

 private:
  /// Under a budget, each group gets an equal part of what is left.
  Clock::time_point end_of_share(double share) const {
    if (!services_.deadline) return Visit::never;
    constexpr double usable = 0.9;
    auto const now = services_.runner.now();
    return time_after(now, Seconds(*services_.deadline - now) * usable * share / groups_left_);
  }

  Entrants choose_finalists(Race& race) const {
    auto const& group = race.group();
    std::optional<std::size_t> all_rounder;
    for (auto const& [member, ratio] : race.glanced_ratios()) {
      auto const name = variant_name(group, member);
      if (failed_.contains(name)) {
        race.withdraw(member);
      } else if (name == all_rounder_) {
        all_rounder = member;
      }
    }
    auto finalists = race.narrow(end_of_share(0.3));
    if (all_rounder && !finalists.empty() && std::ranges::count(finalists, *all_rounder) == 0)
      finalists.push_back(*all_rounder);
    return finalists;
  }

  std::vector<Samples> run_final(Group const& final, Race const& race) const {
    auto& launcher = bench_.launcher;
    GroupMeasurement measurement(final, std::max<std::size_t>(final.members.size() - 1, 1),
                                 launcher, race.precautions(), race.inputs());
    auto const end = end_of_share(0.8);
    if (services_.deadline) measurement.measure(launcher, {end, *services_.deadline, true});
    // A budget only shortens a final, since more time would not change the choice.
    if (services_.runner.now() < end) measurement.measure(launcher, {.deadline = end});
    measurement.finish(launcher);
    return measurement.samples();
  }

  /// Returns whether any finalist has failed. The heats measured against those, so they are
  /// repeated.
  bool withdraw_failures(Race& race, Entrants const& finalists,
                         std::vector<Samples> const& samples) {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (samples[i].is_ok()) continue;
      if (is_failure(samples[i].worker_result.status))
        failed_.insert(variant_name(race.group(), finalists[i]));
      race.withdraw(finalists[i], samples[i]);
    }
    return !std::ranges::all_of(samples, &Samples::is_ok);
  }

  void finish(Race& race) {
    Entrants finalists;
    Group final;
    std::vector<Samples> samples;
    do {
      finalists = choose_finalists(race);
      final = part_of(race.group(), finalists);
      final.time_share = 1.0 / static_cast<double>(std::max<std::size_t>(finalists.size(), 1));
      samples = finalists.empty() ? std::vector<Samples>{} : run_final(final, race);
    } while (withdraw_failures(race, finalists, samples));
    if (has_limits_ && !finalists.empty()) add_limits(final, samples, bench_.launcher);
    collector_.add_race(race, finalists, final, std::move(samples), bench_);
  }

  std::size_t groups_left_;
  bool has_limits_;
  Services const& services_;
  Bench& bench_;
  Collector& collector_;
  std::set<std::string> failed_;  // the variants of this case that have failed in a final
  std::string all_rounder_;
};

}  // namespace

void prepare_for_tuning(PlannedRun& planned, Services const& services) {
  auto& plan = planned.plan;
  if (std::ranges::all_of(plan.groups, [](Group const& group) { return group.variants.empty(); }))
    throw InputError(
        "there is nothing to tune, as no selected case has variants; list values under a source's "
        "`defines`, or name the parameters to tune under an entry's `compare`");
  bool had_expectations = false;
  for (auto& group : plan.groups) {
    for (auto& member : group.members) {
      had_expectations =
          had_expectations || !member.expect.is_empty() || !member.expect_by_machine.empty();
      member.expect = {};
      member.expect_by_machine.clear();
    }
  }
  if (had_expectations)
    services.observer.on_warning("`expect` is judged only by run, and is left out of tuning");
  plan.digest = Digest().add("tune").add(plan.digest).hex();
  load_limits(planned.catalogs.of(0));
}

void tune_groups(std::vector<Group const*> const& groups, PlannedRun& planned,
                 Services const& services, Bench& bench, Collector& collector) {
  // A glance is saved only with its final, so an interruption must not cost too many.
  constexpr std::ptrdiff_t max_raced_together = 32;
  allow_many_open_files();
  Tuner tuner(groups.size(), load_limits(planned.catalogs.of(0)), services, bench, collector);
  if (services.deadline) services.observer.on_budget(*services.deadline - services.runner.now());
  try {
    for (auto first = groups.begin(); first != groups.end();) {
      auto const last =
          std::find_if(first, first + std::min(max_raced_together, groups.end() - first),
                       [&](Group const* group) {
                         return group->members[0].case_name != (*first)->members[0].case_name;
                       });
      tuner.tune_case({std::exchange(first, last), last});
    }
  } catch (Stopped const&) {
    if (!services.deadline || services.runner.now() < *services.deadline) throw;
    throw std::runtime_error("the budget ran out with " + count_of(tuner.groups_left(), "group") +
                             " still to tune; raise it, select fewer, or resume the run");
  }
}

}  // namespace benchdock::host
