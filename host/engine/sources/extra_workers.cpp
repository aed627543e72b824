// Every source goes through the same steps, so none has a path of its own through the engine.
#include "engine/sources/extra_workers.hpp"

#include "analysis/assemble.hpp"
#include "analysis/wanted_metrics.hpp"
#include "engine/sources/extra_source.hpp"
#include "verdict/metric_evidence.hpp"

namespace benchdock::host {
namespace {

/// A verdict that is pressing gets rounds for this multiple of `time`, or for `time` in a budget.
constexpr double times_for_a_source = 15;

class SourceRun final : public ExtraRounds {
 public:
  SourceRun(ExtraSource const& source, Group const& group, Judging const& judging,
            Launcher& launcher, std::vector<Samples>& samples)
      : source_(source), group_(group), judging_(judging), launcher_(launcher), samples_(samples) {}

  void run() {
    auto const taking_part = choose_members();
    if (taking_part.empty()) return;
    plan_ = source_.rounds(*group_.settings, taking_part);
    for (std::size_t i = 0; i < taking_part.size(); ++i)
      shares_[taking_part[i] - samples_.data()] = plan_.shares.empty() ? 1 : plan_.shares[i];
    auto settings = std::make_shared<Settings>(*group_.settings);
    if (plan_.iterations) settings->iterations = plan_.iterations;
    if (plan_.warmup) settings->warmup = plan_.warmup;
    auto own = group_;
    own.settings = settings;
    run_extra_rounds(own, samples_, shares_, launcher_, *this);
  }

  std::optional<Seconds> length_of(std::size_t round, std::span<Samples> so_far) override {
    if (round > 0 || plan_.fewest == 0) take_findings(so_far);
    return round < plan_.fewest || needs_round(round) ? std::optional(plan_.length) : std::nullopt;
  }

  RunKind kind() const override { return plan_.kind; }
  void adjust(Occasion& occasion) override { occasion.times_singly = plan_.times_singly; }

 private:
  Subject subject(std::size_t member) const {
    return {group_.members[member], *group_.settings, launcher_};
  }

  bool serves(std::string_view metric) const { return source_.serves(metric); }

  std::vector<Samples const*> choose_members() {
    bool const is_wanted = source_.is_needed(group_, samples_);
    std::vector<Samples const*> chosen;
    for (std::size_t i = 0; i < samples_.size(); ++i) {
      auto const& member = samples_[i];
      if (!member.is_ok() || member.granted == 0 ||
          !(is_wanted || source_.is_asked_for(*group_.settings, member)))
        continue;
      if (auto const obstacle = source_.obstacle(subject(i), member); !obstacle.empty()) {
        give_up(i, obstacle);
        continue;
      }
      chosen.push_back(&member);
    }
    return chosen;
  }

  void give_up(std::size_t member, std::string const& obstacle) {
    shares_[member] = 0;
    samples_[member].warn_once(source_.lack() + obstacle);
    for (auto const& metric : builtin_metrics()) {
      if (serves(metric.name))
        set_named<Readings>(samples_[member].readings, std::string(metric.name),
                            {.obstacle = obstacle});
    }
  }

  void take_findings(std::span<Samples> extra) {
    for (std::size_t i = 0; i < extra.size(); ++i) {
      if (shares_[i] == 0) continue;
      auto const& result = extra[i].worker_result;
      auto const obstacle = !extra[i].is_ok() ? "its worker failed: " + result.message
                            : !result.obstacle.empty()
                                ? result.obstacle
                                : source_.take(subject(i), extra[i], samples_[i]);
      for (auto const& [name, readings] : extra[i].readings) {
        if (serves(name)) set_named(samples_[i].readings, name, readings);
      }
      if (!obstacle.empty()) give_up(i, obstacle);
    }
  }

  /// Values that agree settle a verdict at once, but a difference must repeat itself.
  bool needs_round(std::size_t round) const {
    auto const comparison = comparison_of(group_, samples_, judging_.comparisons);
    auto const reference = reference_of(comparison);
    auto const limit = group_.settings->time * (judging_.has_budget ? 1 : times_for_a_source);
    bool const has_time = launcher_.runner().now() - began_ < limit;
    // The results of a run may be compared later, and only a second value shows that one is exact.
    if (round < 2 && !comparison.policy.is_gate &&
        std::ranges::any_of(
            comparison.metrics, [&](auto const& one) { return serves(one.first.name); }))
      return true;
    for (std::size_t i = 0; reference && i < samples_.size(); ++i) {
      for (auto const& [metric, policy] : comparison.metrics) {
        auto const found = i != reference && serves(metric.name)
                               ? evidence_on(metric, samples_[*reference], samples_[i])
                               : std::nullopt;
        if (!found) continue;
        auto const decision = decide(found->evidence, policy);
        if ((decision.is_open &&
             round < std::max(min_pairs_for_a_change, comparison.min_workers)) ||
            (decision.stake == Stake::pressing && has_time))
          return true;
      }
    }
    return false;
  }

  ExtraSource const& source_;
  Group const& group_;
  Judging const& judging_;
  Launcher& launcher_;
  std::vector<Samples>& samples_;
  std::vector<double> shares_ = std::vector<double>(samples_.size());  // 0 for one that sits out
  SourceRounds plan_;
  Clock::time_point began_ = launcher_.runner().now();
};

}  // namespace

bool ExtraSource::is_needed(Group const& group, std::vector<Samples> const& /*measured*/) const {
  return std::ranges::any_of(wanted_metrics(group),
                             [&](auto& one) { return serves(one.metric.name); });
}

void run_extra_workers(Group const& group, Judging const& judging, Launcher& launcher,
                       std::vector<Samples>& samples) {
  for (auto const* const source :
       {&equal_counts_source(), &heap_source(), &latency_source(), &tail_source()})
    SourceRun(*source, group, judging, launcher, samples).run();
}

}  // namespace benchdock::host
