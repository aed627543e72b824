// A step's change is worded as a comparison's verdict is.
#include "report/history_text.hpp"

#include <fmt/format.h>

#include <map>

#include "report/formatting.hpp"
#include "report/metric_text.hpp"
#include "report/reach_text.hpp"
#include "report/warnings.hpp"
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
    auto const message = without_cache_paths(first_line(step.message));
    bool const is_failure = !is_change(step.verdict);
    auto& finding = findings.emplace_back(Finding{step.id,
                                                  step.verdict,
                                                  is_failure ? message : change_text(step),
                                                  short_commit(step.commit) + " " + step.subject,
                                                  is_failure ? "" : message,
                                                  {},
                                                  step.metric,
                                                  step.commit});
    auto const add_note = [&](std::string const& text) {
      finding.note += (finding.note.empty() ? "" : "; ") + text;
    };
    if (step.causes) finding.causes = cause_lines(*step.causes);
    if (!step.accepted.empty()) add_note("accepted: " + step.accepted);
    if (!step.reached_by.empty()) add_note(reached_by_line(step.reached_by));
    if (step.commits.size() < 2) continue;
    auto const before = step.commits.size() - 1;
    add_note(fmt::format("or {} before it, from {}, which could not be measured",
                         before == 1 ? "the commit" : fmt::format("one of the {} commits", before),
                         short_commit(step.commits.front())));
  }
  for (auto const& slide : results.slides) {
    findings.push_back({slide.id,
                        slide.verdict,
                        (slide.metric == time_name ? "" : slide.metric + ": ") +
                            format_verdict({.ratio = slide.ratio, .verdict = slide.verdict}),
                        short_commit(slide.from) + ".." + short_commit(slide.to),
                        "a slow slide over " + count_of(slide.commits, "commit") +
                            ", with no single step" +
                            (slide.message.empty() ? "" : "; " + first_line(slide.message)),
                        {},
                        slide.metric,
                        slide.to});
  }
  return findings;
}

Movement movement_of(Curve const& curve) {
  return {
      curve.metric == time_name ? curve.id : curve.id + ", " + curve.metric,
      format_factor(curve.points.back().ratio),
      short_commit(curve.points.front().commit) + ".." + short_commit(curve.points.back().commit)};
}

std::vector<Movement> movements_of(Results const& results) {
  std::multimap<double, Curve const*, std::greater<>> moved;
  for (auto const& curve : results.history) {
    auto const& ratio = curve.points.back().ratio;
    if (ratio.low > 1 || ratio.high < 1) moved.emplace(std::abs(std::log(ratio.estimate)), &curve);
  }
  std::vector<Movement> movements;
  for (auto const& [size, curve] : moved) movements.push_back(movement_of(*curve));
  return movements;
}

std::string findings_summary(Results const& results) {
  auto const& timeline = results.timeline;
  auto const bisection = results.bisection.value_or(Bisection{});
  auto line = results.steps.empty() ? "no step" : count_of(results.steps.size(), "step");
  if (!results.slides.empty()) line += " and " + count_of(results.slides.size(), "slow slide");
  line += " in " + count_of(timeline ? timeline->commits.size() - 1 : bisection.commits, "commit");
  if (auto const skipped = (timeline ? timeline->skipped : bisection.skipped).size(); skipped > 0)
    line += "; " + count_of(skipped, "commit") + " skipped";
  if (timeline && timeline->gaps > 0)
    line += "; " + count_of(timeline->gaps, "commit") + " not compared";
  return line;
}

std::string links_summary(Timeline const& timeline) {
  std::size_t links = 0;
  std::vector<std::string> parts;
  for (auto const& [processor, count] : timeline.processors) {
    links += count;
    auto const name = processor.empty() ? "an unknown processor" : processor;
    parts.push_back(timeline.processors.size() > 1 ? fmt::format("{} ({})", name, count) : name);
  }
  return count_of(links, "link") + (parts.empty() ? "" : ", measured on " + join(parts, ", "));
}

}  // namespace benchdock::host
