// It is an ordinary comparison of two builds, narrowed to the instances in question.
#include "engine/commit_comparison.hpp"

#include <fmt/format.h>

#include "engine/errors.hpp"
#include "engine/execution.hpp"
#include "engine/gate_inputs.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

constexpr double longer_times = 4;

/// A probe's own warnings and results would only bury those of the search.
class ProbeObserver final : public Observer {
 public:
  explicit ProbeObserver(Observer& outer) : outer_(outer) {}
  ProbeObserver(ProbeObserver const&) = delete;
  ProbeObserver& operator=(ProbeObserver const&) = delete;
  ~ProbeObserver() override { outer_.on_build_progress(""); }

  void on_build_progress(std::string const& line) override { outer_.on_build_progress(line); }
  void on_plugin_output(std::string_view lines) override { outer_.on_plugin_output(lines); }
  void on_group_progress(Group const& group, double /*share*/) override {
    outer_.on_build_progress("measuring " + group.name);
  }

 private:
  Observer& outer_;
};

void lengthen(Plan& plan) {
  // Groups that share their settings go on doing so, as only they can share workers.
  std::map<std::shared_ptr<Settings const>, std::shared_ptr<Settings>> longer;
  for (auto& group : plan.groups) {
    auto& settings = longer[group.settings];
    if (!settings) {
      settings = std::make_shared<Settings>(*group.settings);
      settings->time *= longer_times;
    }
    group.settings = settings;
  }
}

}  // namespace

std::vector<SideSpec> read_revision_specs(std::vector<std::string> words) {
  for (auto& word : words) word.insert(0, word.starts_with("git:") ? "" : "git:");
  return read_side_specs(words, {});
}

std::vector<Revision> read_line(std::vector<SideSpec> const& ends) {
  return Repository::around(".").value().first_parents(ends.front().revision.commit,
                                                       ends.back().revision.commit);
}

SideSpec side_for(Revision const& commit) {
  return {.label = short_commit(commit.commit),
          .kind = SideSpec::Kind::revision,
          .revision = commit,
          .may_be_too_old = true};
}

std::optional<Results> compare_commits(CommitComparison const& comparison, RunRequest request,
                                       SideResolver& resolver, Services const& services) {
  auto const attempt = comparison.attempt;
  bool const is_search = attempt == Attempt::search || attempt == Attempt::longer_search;
  bool const is_longer =
      attempt == Attempt::longer_search || attempt == Attempt::longer_confirmation;
  request.explain = request.explain && !is_search;
  request.may_name_later_cases = true;

  auto const sides = resolver.resolve({side_for(comparison.from), side_for(comparison.to)});
  auto const quiet = resolver.hold_off_builds();
  ProbeObserver observer(services.observer);
  Services const inner{services.runner, observer, services.stop};
  std::optional<PlannedRun> planned;
  try {
    planned.emplace(plan_run(request, resolver, sides, inner));
  } catch (RequestRefused const&) {
    return std::nullopt;
  }
  std::vector<Group> groups;
  for (auto& group : planned->plan.groups) {
    if (comparison.takes(group)) groups.push_back(std::move(group));
  }
  services.observer.on_notice(
      fmt::format("{} {}..{}{}: {}, {}", is_search ? "comparing" : "confirming", sides[0].label,
                  sides[1].label, is_longer ? " for longer" : "",
                  count_of(comparison.commits, "commit"), count_of(groups.size(), "instance")));
  planned->plan = seal_plan(std::move(groups));
  if (is_longer) lengthen(planned->plan);
  auto results = begin_results(request, *planned, services.runner);
  results.gate = gate_with_trailers(sides);
  results.link = comparison.link;
  return execute(request, *planned, inner, std::move(results));
}

std::string notice_of_skipping(Revision const& commit, InputError const& error) {
  auto const* const failure = dynamic_cast<BuildFailed const*>(&error);
  return "skipping " + short_commit(commit.commit) + ": " +
         (failure != nullptr ? "it did not build; the log is " + failure->log.string()
                             : error.what());
}

}  // namespace benchdock::host
