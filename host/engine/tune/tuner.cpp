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

constexpr double final_time_share = 0.08;

std::string variant_name(Group const& group, std::size_t member) {
  auto const& instance = group.members[member];
  return variant_of(
      {.case_name = instance.case_name, .params = instance.params, .variants = group.variants});
}

struct Final {
  Entrants finalists;
  Group group;
  std::vector<Samples> samples;
};

/// A race, with its latest final.
struct Event {
  Race race;
  std::optional<Final> final;
};

/// Returns the variant that is nearest to the best over all the glances, or an empty name.
std::string all_rounder_of(std::list<Event> const& events) {
  std::map<std::string, std::pair<std::size_t, double>> scores;  // the higher, the better
  for (auto const& [race, final] : events) {
    for (auto const& [member, ratio] : race.glanced_ratios()) {
      auto& [count, log_sum] = scores[variant_name(race.group(), member)];
      ++count;
      log_sum -= std::log(ratio);
    }
  }
  if (events.size() < 2 || scores.empty()) return {};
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

  /// A variant that fails at one shape can win at no other. So a final is saved only after all
  /// have run, and is repeated if one of its finalists has failed since.
  void tune_case(std::span<Group const* const> groups) {
    std::list<Event> events;
    for (auto const* const group : groups) {
      services_.observer.on_group_progress(*group, 0);
      auto& race = events.emplace_back(Event{Race(*group, bench_.launcher)}).race;
      race.glance();
      note_failures(race);
    }
    later_glances_ = events.back().race.glance_time() * (groups_left_ - events.size());
    all_rounder_ = all_rounder_of(events);
    auto const is_open = [&](Event const& event) { return !is_settled(event); };
    auto const save = [&] {
      for (auto& event : events) {
        if (is_open(event)) continue;
        auto& [finalists, group, samples] = event.final.value();
        collector_.add_race(event.race, finalists, group, std::move(samples), bench_);
        --groups_left_;
      }
    };
    try {
      while (auto const open = std::ranges::count_if(events, is_open)) {
        finals_left_ = groups_left_ - events.size() + open;
        auto& [race, final] = *std::ranges::find_if(events, is_open);
        services_.observer.on_group_progress(race.group(), 0.5);
        final = finish(race);
      }
    } catch (Stopped const&) {
      save();
      throw;
    }
    save();
  }

 private:
  /// Under a budget, each final gets an equal part of what the glances leave.
  Clock::time_point end_of_share(double share) const {
    if (!services_.deadline) return Visit::never;
    constexpr double usable = 0.9;
    auto const now = services_.runner.now();
    auto const left = Seconds(*services_.deadline - now) * usable - later_glances_;
    return time_after(now, left * share / finals_left_);
  }

  bool has_failed(Group const& group, std::size_t member) const {
    return failed_.contains({group.members[member].case_name, variant_name(group, member)});
  }

  void note_failures(Race const& race) {
    auto const& group = race.group();
    if (group.variants.empty()) return;
    for (std::size_t member = 0; member < group.members.size(); ++member) {
      if (is_failure(race.samples_of(member).worker_result.status))
        failed_.emplace(group.members[member].case_name, variant_name(group, member));
    }
  }

  bool is_settled(Event const& event) const {
    return event.final && std::ranges::none_of(event.final->finalists, [&](std::size_t member) {
             return has_failed(event.race.group(), member);
           });
  }

  Entrants choose_finalists(Race& race) const {
    auto const& group = race.group();
    for (std::size_t member = 0; member < group.members.size(); ++member) {
      if (has_failed(group, member)) race.withdraw(member);
    }
    auto finalists = race.narrow(end_of_share(0.5));
    for (auto const& [member, ratio] : race.glanced_ratios()) {
      if (variant_name(group, member) == all_rounder_ && !finalists.empty() &&
          std::ranges::count(finalists, member) == 0)
        finalists.push_back(member);
    }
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
  static bool withdraw_failures(Race& race, Final const& final) {
    for (std::size_t i = 0; i < final.samples.size(); ++i) {
      if (!final.samples[i].is_ok()) race.withdraw(final.finalists[i], final.samples[i]);
    }
    return !std::ranges::all_of(final.samples, &Samples::is_ok);
  }

  Final finish(Race& race) {
    Final final;
    auto& [finalists, group, samples] = final;
    do {
      finalists = choose_finalists(race);
      group = part_of(race.group(), finalists);
      group.time_share = final_time_share;
      group.seeks_only_best = true;
      samples = finalists.empty() ? std::vector<Samples>{} : run_final(group, race);
    } while (withdraw_failures(race, final));
    note_failures(race);
    if (has_limits_ && !finalists.empty()) add_limits(group, samples, bench_.launcher);
    return final;
  }

  std::size_t groups_left_;  // to be saved
  std::size_t finals_left_ = 0;
  Seconds later_glances_{};  // are expected to take this long
  bool has_limits_;
  Services const& services_;
  Bench& bench_;
  Collector& collector_;
  std::set<std::pair<std::string, std::string>> failed_;  // cases, each with a variant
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
