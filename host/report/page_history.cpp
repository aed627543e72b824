// Most commits leave a curve where it was, so the page gets only the points at which it moves.
#include "report/page_history.hpp"

#include <map>

#include "report/history_text.hpp"

namespace benchdock::host {
namespace {

/// A chart has no use for more digits, and they would triple the size of the page.
double to_five_decimals(double ratio) {
  return ratio < 0.1 ? ratio : std::round(ratio * 1e5) / 1e5;
}

}  // namespace

Json page_history(Results const& run) {
  auto const timeline = run.timeline.value_or(Timeline{});
  Json page{
      {"links", links_summary(timeline)}, {"commits", Json::array()}, {"curves", Json::array()}};
  std::map<std::string_view, std::size_t> places;
  for (auto const& commit : timeline.commits) {
    places.emplace(commit.commit, page["commits"].size());
    page["commits"].push_back(Json::array({commit.commit, commit.label, format_revision(commit)}));
  }
  for (auto const& curve : run.history) {
    // Each point is four numbers: its commit's place, the ratio, and the ends of its band.
    std::vector<double> points;
    for (auto const& point : curve.points) {
      std::array const ratio{to_five_decimals(point.ratio.estimate),
                             to_five_decimals(point.ratio.low), to_five_decimals(point.ratio.high)};
      if (!points.empty() && &point != &curve.points.back() &&
          std::ranges::equal(ratio, std::span(points).last(ratio.size())))
        continue;
      points.push_back(static_cast<double>(places[point.commit]));
      points.insert(points.end(), ratio.begin(), ratio.end());
    }
    auto const movement = movement_of(curve);
    page["curves"].push_back({{"id", curve.id},
                              {"metric", curve.metric},
                              {"name", movement.name},
                              {"change", movement.change},
                              {"points", points}});
  }
  return page;
}

}  // namespace benchdock::host
