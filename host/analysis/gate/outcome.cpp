// The exit code and the `gate` of the results come from the same objections, so they always agree.
#include "analysis/gate/outcome.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/gate/reasons.hpp"
#include "analysis/summary.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

bool is_one_of_shards(Results const& results) { return results.shard.value_or(Shard{}).count > 1; }

void add_once(std::vector<std::string>& texts, std::string const& text) {
  if (std::ranges::count(texts, text) == 0) texts.push_back(text);
}

void add_failures(Results const& results, Gate& gate) {
  if (!results.complete) gate.reasons.emplace_back("the run is incomplete");
  for (auto const& result : results.results) {
    if (fails_the_run(results, result)) gate.reasons.push_back(reason_for_failure(result));
    for (auto const& expectation : result.expectations) {
      if (!expectation.met)
        gate.reasons.push_back(
            fmt::format("{} missed {}: {}", result.id, expectation.name, expectation.message));
    }
  }
}

/// Adds the reasons and the trailers, and marks what is accepted. Returns the claims that bear on
/// some objection.
std::set<Claim const*> add_objections(Objections const& objections, Results& results, Gate& gate) {
  std::set<Claim const*> heard;
  std::set<std::string> trailers;
  for (auto const* const comparison : worst_first(results.comparisons)) {
    auto const all = objections.to(*comparison);
    std::vector<std::string> excuses;
    for (auto const& objection : all) {
      heard.insert(objection.claims.begin(), objection.claims.end());
      if (auto const* const claim = objection.accepted_by; claim != nullptr && claim->acceptance) {
        add_once(excuses, claim->acceptance->reason);
        continue;
      }
      gate.reasons.push_back(reason_for(objection, *comparison, results.sides.size() > 2));
      auto const trailer = trailer_for(objection, *comparison);
      if (trailer && trailers.insert(*trailer).second) gate.trailers.push_back(*trailer);
    }
    results.comparisons[comparison - results.comparisons.data()].accepted =
        std::ranges::all_of(all, &Objection::accepted_by) ? join(excuses, "; ") : "";
  }
  return heard;
}

void add_notes(Objections const& objections, std::set<Claim const*> const& heard,
               Results const& results, Gate& gate) {
  if (gate.lacks_commits && !gate.trailers.empty())
    gate.notes.emplace_back(
        "this shallow clone lacks commits between the sides, so their trailers were not read");
  // With several sides, one commit makes a claim for each side that has it.
  std::set<std::string> of_use;
  for (auto const* const claim : heard) of_use.insert(claim->written->text);
  for (auto const& claim : objections.claims()) {
    if (!claim.acceptance) {
      add_once(gate.notes, quote_claim(claim) + " is malformed: " + claim.mistake);
    } else if (results.complete && !is_one_of_shards(results) &&
               !of_use.contains(claim.written->text)) {
      bool const matches = std::ranges::any_of(
          results.comparisons, [&](auto const& one) { return objections.names(claim, one); });
      add_once(gate.notes, quote_claim(claim) + (matches ? " matches no change that fails the gate"
                                                         : " matches no instance"));
    }
  }
}

}  // namespace

std::optional<std::string> nothing_compared(Results const& results) {
  // The change that adds a project's first benchmark must be able to pass.
  bool const is_first_benchmark =
      std::ranges::any_of(results.context.revisions, [&](Revision const& revision) {
        return revision.no_benchmarks && !results.sides.empty() &&
               revision.label == results.sides.front();
      });
  if (results.mode != Mode::compare || !results.complete || is_first_benchmark ||
      is_one_of_shards(results) || std::ranges::all_of(results.results, is_advisory)) {
    return std::nullopt;
  }
  std::set<std::string_view> compared;
  for (auto const& comparison : results.comparisons) {
    if (comparison.is_compared()) compared.insert(comparison.candidate_side);
  }
  if (compared.empty()) return "nothing was compared, which is no pass";
  for (std::size_t side = 1; side < results.sides.size(); ++side) {
    if (!compared.contains(results.sides[side]))
      return "nothing of " + results.sides[side] + " was compared, which is no pass";
  }
  return std::nullopt;
}

bool fails_the_run(Results const& results, Result const& result) {
  bool const is_baseline = !results.sides.empty() && result.side == results.sides.front();
  return is_failure(result.status) && !is_baseline && fails_on(result, Verdict::failed);
}

RunOutcome judge_run(Results const& results) {
  for (auto const& result : results.results) {
    if (fails_the_run(results, result)) return RunOutcome::failed;
  }
  Objections const objections(results);
  bool is_undecided = false;
  for (auto const& comparison : results.comparisons) {
    for (auto const& objection : objections.to(comparison)) {
      if (objection.accepted_by != nullptr) continue;
      if (objection.fails) return RunOutcome::regressed;
      is_undecided = true;
    }
  }
  if (nothing_compared(results)) return RunOutcome::failed;
  if (count_missed(results) > 0) return RunOutcome::regressed;
  return is_undecided ? RunOutcome::undecided : RunOutcome::passed;
}

void conclude_gate(Results& results) {
  bool const expects = std::ranges::any_of(
      results.results, [](Result const& result) { return !result.expectations.empty(); });
  if (results.follows_commits() || (results.mode != Mode::compare && !expects))
    return results.gate.reset();
  auto& gate = results.gate ? *results.gate : results.gate.emplace();
  gate = {gate.acceptances, gate.loosened, gate.lacks_commits};
  Objections const objections(results);
  add_failures(results, gate);
  add_notes(objections, add_objections(objections, results, gate), results, gate);
  if (auto const reason = nothing_compared(results)) gate.reasons.push_back(*reason);
  auto const outcome = results.complete ? judge_run(results) : RunOutcome::failed;
  gate.outcome = outcome == RunOutcome::passed      ? GateOutcome::passed
                 : outcome == RunOutcome::undecided ? GateOutcome::undecided
                                                    : GateOutcome::failed;
}

void warn_of_weak_gate(std::set<Settings const*> const& all, Results& results) {
  auto const fails_on_any = [](Settings const* settings) { return !settings->fail_on.empty(); };
  bool const has_teeth = std::ranges::any_of(all, fails_on_any);
  for (auto const* const settings : all) {
    auto const warn = [&](Verdict dropped, char const* what) {
      if (!settings->fail_on.contains(dropped))
        add_once(results.warnings,
                 fmt::format("fail_on leaves out {}, so {} will pass; to add to the defaults, "
                             "write a plus, as in +unsure",
                             name_of(dropped), what));
    };
    if (results.mode == Mode::compare && (fails_on_any(settings) || !has_teeth))
      warn(Verdict::slower, "a slowdown");
    if (!fails_on_any(settings)) continue;
    if (results.mode == Mode::compare && !settings->metrics.empty())
      warn(Verdict::worse, "a metric that is worse");
    warn(Verdict::failed, "a wrong answer or a crash");
  }
}

}  // namespace benchdock::host
