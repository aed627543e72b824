// A group is judged by itself, on its own lane, and only then joins the run's results.
#include "engine/schedule/collector.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/assemble.hpp"
#include "analysis/wanted_metrics.hpp"
#include "engine/sources/extra_workers.hpp"
#include "engine/sources/file_size.hpp"
#include "engine/work/command_work.hpp"
#include "engine/work/work.hpp"
#include "sides/checks.hpp"
#include "stats/patterns.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

void warn_of_doubtful_time(Subject const& subject, Samples& samples) {
  if (!samples.is_ok()) return;
  work_of(subject.plugin()).warn_of_doubts(subject, samples);
  if (auto const slow = count_slow_workers(samples.series); slow > 1) {
    samples.warnings.push_back(fmt::format(
        "{} of its workers took over {} times as long as the rest; look for a cost that "
        "depends on the process, such as on a hash seed",
        slow, slow_worker_factor));
  }
}

}  // namespace

bool Collector::TracedGroup::needs_workers() const {
  return reach.outcome != GroupReach::Outcome::mixed_up &&
         (measured.members.size() > 1 || whole->members.size() == 1);
}

std::vector<Group const*> Collector::add_traced(std::vector<Group const*> const& groups,
                                                Survey survey, Bench& bench) {
  // A resumed run has the list of its earlier part.
  results_.not_benchmarked = results_.results.empty()
                                 ? survey.not_benchmarked
                                 : missed_by_both(results_.not_benchmarked, survey.not_benchmarked);
  if (survey.warning && std::ranges::count(results_.warnings, *survey.warning) == 0) {
    results_.warnings.push_back(*survey.warning);
    services_.observer.on_warning(*survey.warning);
  }
  std::vector<Group const*> left;
  for (auto const* const group : groups) {
    auto& reach = survey.groups[group->position];
    if (reach.members.empty()) {
      left.push_back(group);
      continue;
    }
    auto measured = to_measure(*group, reach);
    auto const& traced = traced_[group->position] = {group, std::move(reach), std::move(measured)};
    if (traced.needs_workers()) {
      left.push_back(&traced.measured);
      continue;
    }
    std::vector<Samples> samples;
    for (auto const& member : traced.reach.members) {
      if (!member.is_unchanged) samples.push_back(member.samples);
    }
    add(traced.measured, std::move(samples), bench);
  }
  return left;
}

bool Collector::has_own_files(Instance const& instance, Samples const& samples) const {
  return results_.mode != Mode::compare ||
         std::ranges::any_of(samples.worker_result.files, [&](LoadedFile const& file) {
           return is_own_file(file.path, catalogs_.sides()[instance.side]);
         });
}

void Collector::read_files(Group const& group, Instance const& instance, Launcher const& launcher,
                           Samples& samples) const {
  if (samples.is_ok() && wants(group, "file_size"))
    add_file_size({instance, *group.settings, launcher}, catalogs_.sides()[instance.side].libraries,
                  samples);
}

void Collector::add_reach(TracedGroup const& group, Launcher const& launcher, Results& part) const {
  auto const& members = group.reach.members;
  auto const& instances = group.whole->members;
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (members[i].is_unchanged) {
      auto samples = members[i].samples;
      read_files(*group.whole, instances[i], launcher, samples);
      add_unchanged(*group.whole, instances[i], samples,
                    has_own_files(instances[0], members[0].samples) ||
                        has_own_files(instances[i], members[i].samples),
                    part);
    }
    for (auto& comparison : part.comparisons) {
      if (comparison.candidate_side == part.sides[instances[i].side])
        comparison.reached_by = members[i].reached_by;
    }
  }
}

/// All members fail, since a failure of the baseline alone would pass the gate.
void Collector::fail_if_mixed_up(Group const& group, std::vector<Samples>& samples) const {
  std::scoped_lock const lock(mutex_);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    auto const& side = catalogs_.sides()[group.members[i].side];
    samples[i].ran_own_files = has_own_files(group.members[i], samples[i]);
    if (auto const message = find_mix_up(catalogs_.sides(), side, samples[i].worker_result.files)) {
      for (auto& member : samples) member.fail(Status::error, *message);
    }
  }
}

Results Collector::judge(Group const& group, std::vector<Samples>& samples, Bench& bench) const {
  Results part{.mode = results_.mode, .sides = results_.sides};
  fail_if_mixed_up(group, samples);
  compare_outputs(group, samples);
  auto const traced = traced_.find(group.position);
  bool const has_workers = (traced == traced_.end() || traced->second.needs_workers()) &&
                           part.mode != Mode::check && !request_.in_process &&
                           !services_.stop.stop_requested();
  // Each final answers a question of its own, so they share no count of errors.
  Judging const judging{
      request_.tunes ? std::max<std::size_t>(samples.size() - 1, 1) : comparisons_,
      !request_.in_process, request_.budget.has_value()};
  if (has_workers) run_extra_workers(group, judging, bench.launcher, samples);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    read_files(group, group.members[i], bench.launcher, samples[i]);
    warn_of_doubtful_time({group.members[i], *group.settings, bench.launcher}, samples[i]);
  }
  assemble(group, samples, judging, part);
  if (has_workers && request_.explain) {
    bench.explainer.explain(group, samples, part.mode == Mode::compare, part.results,
                            part.comparisons);
  }
  return part;
}

void Collector::add(Group const& group, std::vector<Samples> samples, Bench& bench,
                    std::size_t jobs) {
  auto part = judge(group, samples, bench);
  record(group, samples, std::move(part), bench.launcher, jobs);
}

void Collector::add_race(Race const& race, Entrants const& finalists, Group const& final,
                         std::vector<Samples> samples, Bench& bench) {
  auto part = finalists.empty() ? Results{} : judge(final, samples, bench);
  for (auto& result : part.results) result.finalist = true;
  std::size_t const fastest =
      std::ranges::find(part.results, 1, &Result::rank) - part.results.begin();
  auto whole = final;
  for (std::size_t member = 0; member < race.group().members.size(); ++member) {
    if (std::ranges::count(finalists, member) > 0) continue;
    whole.members.push_back(race.group().members[member]);
    samples.push_back(race.samples_of(member));
    part.results.push_back(
        fastest < finalists.size()
            ? race.result_of_loser(member, finalists[fastest], &part.results[fastest])
            : race.result_of_loser(member, 0, nullptr));
  }
  record(whole, samples, std::move(part), bench.launcher, 1);
}

/// `part` has a result for each of the group's members, in their order.
void Collector::record(Group const& group, std::vector<Samples> const& samples, Results part,
                       Launcher& launcher, std::size_t jobs) {
  std::scoped_lock const lock(mutex_);
  outside_files_.require_unused();
  for (std::size_t i = 0; i < samples.size(); ++i) {
    auto const& instance = group.members[i];
    auto& result = part.results[i];
    if (!results_.machines.empty()) result.machine = results_.machines.size() - 1;
    if (jobs > 1) result.jobs = jobs;
    bool const has_run = !launcher.excuse_of(instance) || result.fault;
    launcher.note_outcome(instance, result.status);
    if (is_failure(result.status) && has_run && request_.repeat_command) {
      result.repeat = request_.repeat_command(
          work_of(instance, launcher)
              .reproduction({instance, *group.settings, launcher}, samples[i]));
    }
    for (auto const& [name, fact] : samples[i].worker_result.facts)
      set_named(results_.context.facts, name, fact);
    for (auto const& name : samples[i].worker_result.plugins) note_loaded(name, instance.side);
  }
  auto const traced = traced_.find(group.position);
  if (traced != traced_.end()) add_reach(traced->second, launcher, part);
  std::ranges::move(part.results, std::back_inserter(results_.results));
  std::ranges::move(part.comparisons, std::back_inserter(results_.comparisons));
  if (recorder_) recorder_->record(results_);
  services_.observer.on_group_done(traced != traced_.end() ? *traced->second.whole : group,
                                   std::span(results_.results).last(part.results.size()));
}

/// Records a plugin that a worker loaded. The plan may not know of it, because a case can call
/// any plugin's op.
void Collector::note_loaded(std::string const& name, std::size_t side) {
  if (services_.stop.stop_requested() || !noted_.emplace(side, name).second) return;
  try {
    catalogs_.of(side).load(name);
    auto const is_recorded = [&](PluginRecord const& record) {
      return record.name == name && record.side == catalogs_.sides()[side].label;
    };
    if (std::ranges::none_of(results_.context.plugins, is_recorded))
      results_.context.plugins = catalogs_.plugin_records();
  } catch (InputError const& error) {
    services_.observer.on_warning(error.what());
  }
}

}  // namespace benchdock::host
