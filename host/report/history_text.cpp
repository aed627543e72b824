// A step's change is worded as a comparison's verdict is.
#include "report/history_text.hpp"

#include <fmt/format.h>

#include "report/formatting.hpp"
#include "report/metric_text.hpp"
#include "report/reach_text.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::string change_text(Step const& step) {
  if (step.metric == time_name)
    return format_verdict({.ratio = step.ratio, .verdict = step.verdict});
  return as_text(metric_line(step.metric, {{step.values, step.ratio}, step.verdict}));
}

}  // namespace

std::string format_revision(Revision const& revision) {
  if (revision.uncommitted)
    return "uncommitted changes" +
           (revision.commit.empty() ? "" : " to " + short_commit(revision.commit));
  return fmt::format("{} {} {}", short_commit(revision.commit),
                     revision.date.substr(0, revision.date.find('T')), revision.subject);
}

std::vector<Finding> findings_of(Results const& results) {
  std::vector<Finding> findings;
  for (auto const& step : results.steps) {
    auto const message = first_line(step.message);
    bool const is_failure = !is_change(step.verdict);
    auto& finding = findings.emplace_back(
        Finding{step.id, step.verdict, is_failure ? message : change_text(step),
                short_commit(step.commit) + " " + step.subject, is_failure ? "" : message});
    if (step.causes) finding.causes = cause_lines(*step.causes);
    if (!step.reached_by.empty())
      finding.note += (finding.note.empty() ? "" : "; ") + reached_by_line(step.reached_by);
    if (step.commits.size() < 2) continue;
    auto const before = step.commits.size() - 1;
    finding.note += fmt::format(
        "{}or {} before it, from {}, which could not be measured", finding.note.empty() ? "" : "; ",
        before == 1 ? "the commit" : fmt::format("one of the {} commits", before),
        short_commit(step.commits.front()));
  }
  for (auto const& slide : results.slides) {
    findings.push_back(
        {slide.id, slide.verdict,
         (slide.metric == time_name ? "" : slide.metric + ": ") +
             format_verdict({.ratio = slide.ratio, .verdict = slide.verdict}),
         short_commit(slide.from) + ".." + short_commit(slide.to),
         "a slow slide over " + count_of(slide.commits, "commit") + ", with no single step"});
  }
  return findings;
}

std::string bisection_summary(Results const& results) {
  auto line = results.steps.empty() ? "no step" : count_of(results.steps.size(), "step");
  if (!results.slides.empty()) line += " and " + count_of(results.slides.size(), "slow slide");
  line += " in " + count_of(results.bisection->commits, "commit");
  if (auto const skipped = results.bisection->skipped.size(); skipped > 0)
    line += "; " + count_of(skipped, "commit") + " skipped";
  return line;
}

}  // namespace benchdock::host
