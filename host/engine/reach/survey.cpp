// A group that is not traced, for whatever reason, is measured.
#include "engine/reach/survey.hpp"

#include "engine/schedule/lanes.hpp"
#include "engine/schedule/placement.hpp"
#include "support/error.hpp"

namespace benchdock::host {
namespace {

/// Once this many slow traces of one plugin in a row have spared nothing, the rest are left out.
constexpr int max_vain_traces = 3;

class Surveyor {
 public:
  Surveyor(Catalogs& catalogs, Launcher const& launcher, Clock::time_point deadline)
      : launcher_(launcher), changes_(catalogs, launcher.layouts()), deadline_(deadline) {}

  Survey survey(std::vector<Group const*> const& groups, bool are_all) {
    std::vector<Group const*> together;
    std::ranges::copy_if(groups, std::back_inserter(together), [&](Group const* group) {
      auto const& plugin = *launcher_.plugins_of(group->members.front()).front();
      return work_of(plugin).abilities().may_share_machine && !shares_its_start(plugin);
    });
    trace_together(together);
    auto own = launcher_.for_lane(std::nullopt);
    TraceBench bench{own};
    for (auto const* const group : groups) {
      auto const& reach = survey_.groups[group->position];
      if (reach.outcome == Outcome::untraced ||
          (reach.outcome == Outcome::spoilt && !has_hung(reach)))
        trace(*group, bench);
    }
    own.retire_idle_workers();
    if (are_all && std::ranges::none_of(survey_.groups, [](auto const& item) {
          return item.second.outcome == Outcome::untraced ||
                 item.second.outcome == Outcome::refused;
        }))
      survey_.not_benchmarked = changes_.not_benchmarked();
    return std::move(survey_);
  }

 private:
  using Outcome = GroupReach::Outcome;

  static bool has_hung(GroupReach const& reach) {
    return std::ranges::any_of(reach.members, [](MemberReach const& member) {
      return member.samples.worker_result.status == Status::timeout;
    });
  }

  void trace_together(std::vector<Group const*> const& groups) {
    if (groups.size() < 2) return;
    auto const& runner = launcher_.runner();
    auto const& listed = groups.front()->settings->cpus;
    auto const cpus =
        choose_lane_cpus(listed.empty() ? runner.allowed_cpus() : listed, groups.size(), runner);
    if (cpus.size() < 2) return;
    std::atomic<std::size_t> next = 0;
    Lanes(cpus, launcher_).on_each_lane([&](Bench& lane) {
      TraceBench bench{lane.launcher, std::ssize(cpus)};
      for (auto index = next++; index < groups.size(); index = next++) trace(*groups[index], bench);
      lane.launcher.retire_idle_workers();
    });
  }

  void trace(Group const& group, TraceBench& bench) {
    throw_if_stopped(launcher_.stop());
    auto const plugin = plugin_of(group.members.front().case_name);
    auto const began = launcher_.runner().now();
    auto const key = run_key(group);
    std::unique_lock lock(mutex_);
    if (auto const traced = by_run_key_.find(key); traced != by_run_key_.end()) {
      survey_.groups[group.position] = reach_by_same_runs(group, traced->second, launcher_);
      return;
    }
    if (began >= deadline_ || survey_.warning || vain_traces_[plugin] >= max_vain_traces) return;
    lock.unlock();
    launcher_.observer().on_build_progress("tracing " + group.name);
    GroupReach reach;
    try {
      reach = trace_group(group, changes_, bench, deadline_);
    } catch (InputError const&) {
      return;  // It has used a file that cannot be read any more, say.
    } catch (std::filesystem::filesystem_error const&) {
      return;
    }
    bool const was_vain = launcher_.runner().now() - began > group.settings->time + Seconds(1) &&
                          reach.outcome == Outcome::traced &&
                          std::ranges::none_of(reach.members, &MemberReach::is_unchanged);
    lock.lock();
    vain_traces_[plugin] = was_vain ? vain_traces_[plugin] + 1 : 0;
    if (reach.outcome == Outcome::refused)
      survey_.warning =
          "this system forbids ptrace or seccomp, so benchdock cannot tell which instances a "
          "change reaches, and measures them all";
    if (!key.empty()) by_run_key_[key] = reach;
    survey_.groups[group.position] = std::move(reach);
  }

  Launcher const& launcher_;
  SideChanges changes_;
  Clock::time_point deadline_;
  std::mutex mutex_;  // for the members that follow
  std::map<std::string, int> vain_traces_;
  std::map<std::string, GroupReach> by_run_key_;
  Survey survey_;
};

}  // namespace

Survey survey_groups(std::vector<Group const*> const& groups, Catalogs& catalogs,
                     Launcher const& launcher, std::optional<Clock::time_point> deadline) {
  auto wanted = groups;
  // Under another name or with other arguments, an instance may do other work with the same code.
  std::erase_if(wanted, [](Group const* group) {
    return group->settings->measures_all ||
           std::ranges::count(group->members, group->name, &Instance::id) <
               std::ssize(group->members);
  });
  if (catalogs.sides().size() < 2 || (wanted.empty() && !groups.empty()) ||
      !launcher.runner().has_processes())
    return {};
  auto const now = launcher.runner().now();
  auto survey = Surveyor(catalogs, launcher,
                         deadline ? now + (*deadline - now) / 2 : Clock::time_point::max())
                    .survey(wanted, wanted.size() == groups.size());
  launcher.observer().on_build_progress("");
  return survey;
}

Group to_measure(Group group, GroupReach const& reach) {
  for (auto i = reach.members.size(); i-- > 0;) {
    if (reach.members[i].is_unchanged) group.members.erase(group.members.begin() + i);
  }
  return group;
}

}  // namespace benchdock::host
