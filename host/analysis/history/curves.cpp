// Every link counts, whether it joins neighbours, spans many commits, or confirms a step.
#include "analysis/history/curves.hpp"

namespace benchdock::host {
namespace {

/// The standard errors that a 95% interval reaches. A link's own interval is Student's, so reading
/// it this way errs on the side of caution.
constexpr double normal_reach = 1.96;

std::optional<Rise> rise_in(CommitPair pair, Probe const& probe) {
  auto const& [before, after, unit] = probe.values;
  if (probe.before != Health::ok || probe.after != Health::ok) return std::nullopt;
  if (probe.verdict == Verdict::unchanged || (!probe.ratio && before && before == after))
    return Rise{pair.from, pair.to};
  if (!probe.ratio || !std::isfinite(change_of(probe))) return std::nullopt;
  // A time has no interval if one worker measured it. Another metric has none if it is exact.
  auto const reach = probe.ratio->has_ends()     ? probe.ratio->log_half_width()
                     : probe.metric == time_name ? probe.threshold
                                                 : 0;
  if (!std::isfinite(reach)) return std::nullopt;
  return Rise{pair.from, pair.to, std::log(probe.ratio->estimate),
              std::pow(reach / normal_reach, 2)};
}

/// All that the links say of one instance.
struct InstanceLinks {
  std::vector<CommitPair> unchanged;
  std::map<std::string, std::vector<std::pair<CommitPair, Probe const*>>> probes{{time_name, {}}};
};

/// Where the instance is unchanged, so is a metric, unless it has a probe of its own.
Course course_of(std::string const& id, std::string const& metric, InstanceLinks const& links) {
  Course course{.latest = {.id = id, .metric = metric}};
  std::set<CommitPair> probed;
  Probe const* latest = &course.latest;
  for (auto const& [pair, probe] : links.probes.at(metric)) {
    probed.insert(pair);
    if (probe->ratio) latest = probe;
    if (auto const rise = rise_in(pair, *probe)) course.rises.push_back(*rise);
  }
  for (auto const& pair : links.unchanged) {
    if (!probed.contains(pair)) course.rises.push_back({pair.from, pair.to});
  }
  course.latest = *latest;
  course.levels = fit_levels(course.rises);
  return course;
}

/// A noisy curve must not outrank one that has surely moved, so its band counts first.
std::pair<double, double> movement_of(Curve const& curve) {
  double surely = 0;
  for (auto const& point : curve.points)
    surely = std::max({surely, point.ratio.low, 1 / point.ratio.high});
  auto const last = curve.points.back().ratio.estimate;
  return {surely, std::max(last, 1 / last)};
}

}  // namespace

std::vector<Course> courses_of(Chain const& chain) {
  std::map<std::string, InstanceLinks> instances;
  for (auto const& [pair, links] : chain.links()) {
    for (auto const& link : links) {
      for (auto const& id : link.unchanged) instances[id].unchanged.push_back(pair);
      for (auto const& probe : link.probes) {
        auto& instance = instances[probe.id];
        instance.probes[probe.metric].emplace_back(pair, &probe);
        if (probe.metric == time_name && probe.verdict == Verdict::unchanged)
          instance.unchanged.push_back(pair);
      }
    }
  }
  std::vector<Course> courses;
  for (auto const& [id, links] : instances) {
    for (auto const& [metric, probes] : links.probes)
      courses.push_back(course_of(id, metric, links));
  }
  return courses;
}

Interval ratio_of(Level const& level) {
  auto const reach = normal_reach * std::sqrt(level.variance);
  return {std::exp(level.value), std::exp(level.value - reach), std::exp(level.value + reach)};
}

std::vector<Curve> curves_of(std::vector<Course> const& courses,
                             std::vector<Revision> const& commits) {
  std::multimap<std::pair<double, double>, Curve, std::greater<>> ranked;
  for (auto const& course : courses) {
    std::map<std::size_t, std::vector<CurvePoint>> by_origin;
    for (auto const& level : course.levels)
      by_origin[level.origin].push_back({commits[level.node].commit, ratio_of(level)});
    for (auto& [origin, points] : by_origin) {
      Curve curve{course.latest.id, course.latest.metric, std::move(points)};
      auto const movement = movement_of(curve);
      ranked.emplace(movement, std::move(curve));
    }
  }
  std::vector<Curve> curves;
  for (auto& [movement, curve] : ranked) curves.push_back(std::move(curve));
  return curves;
}

}  // namespace benchdock::host
