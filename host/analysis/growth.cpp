// The fits are made on logarithms, so that the largest size does not decide them alone.
#include "analysis/growth.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/sizes.hpp"
#include "model/id.hpp"
#include "model/variants.hpp"
#include "stats/estimate.hpp"

namespace benchdock::host {
namespace {

constexpr std::size_t min_sizes = 3;
constexpr double min_span = 8;
/// These bound the root mean square of a fit's errors, on a log scale.
constexpr double close_fit = 0.1;
constexpr double worst_fit = 0.3;

struct GrowthModel {
  char const* name;
  double power;
  double log_power;
};
constexpr GrowthModel growth_models[] = {{"1", 0, 0},         {"log n", 0, 1},   {"n^0.5", 0.5, 0},
                                         {"n", 1, 0},         {"n log n", 1, 1}, {"n^2", 2, 0},
                                         {"n^2 log n", 2, 1}, {"n^3", 3, 0}};

double error_of(GrowthModel const& model, std::vector<SizedTime> const& points) {
  std::vector<double> errors;
  errors.reserve(points.size());
  for (auto const& [size, time] : points)
    errors.push_back(std::log(time) - model.power * std::log(size) -
                     model.log_power * std::log(std::log2(std::max(size, 2.0))));
  auto const level = mean_of(errors);
  for (auto& error : errors) error = std::pow(error - level, 2);
  return std::sqrt(mean_of(errors));
}

double fitted_power(std::vector<SizedTime> const& points) {
  double mean_log_size = 0;
  for (auto const& point : points) mean_log_size += std::log(point.size) / points.size();
  double covariance = 0;
  double variance = 0;
  for (auto const& [size, time] : points) {
    covariance += (std::log(size) - mean_log_size) * std::log(time);
    variance += std::pow(std::log(size) - mean_log_size, 2);
  }
  return covariance / variance;
}

using Line = std::map<double, Result const*>;

std::string line_name_of(Result const& result) {
  if (result.variants == ranked_cases) return ranked_name(result);
  auto const name = result.variants.empty() ? "" : variant_of(result);
  return name + (name.empty() || result.side.empty() ? "" : " ") + result.side;
}

class SweepReader {
 public:
  explicit SweepReader(Results const& run) : ranks_variants_(run.mode == Mode::run) {
    for (auto const& comparison : run.comparisons) {
      if (comparison.ratio) ratios_[comparison.candidate] = *comparison.ratio;
    }
  }

  void read(Named<Line> const& lines, SweepReading& reading) const {
    constexpr std::size_t max_pairwise_lines = 8;
    for (auto const& [name, line] : lines) {
      std::vector<SizedTime> points;
      for (auto const& [size, result] : line) points.push_back({size, result->time_ns->estimate});
      if (auto const growth = growth_of(points); !growth.empty())
        reading.growths.emplace_back(name, growth);
    }
    for (std::size_t i = 0;
         ranks_variants_ && i < (lines.size() <= max_pairwise_lines ? lines.size() : 1); ++i) {
      for (auto k = i + 1; k < lines.size(); ++k)
        find_overtakings(lines[i], lines[k], reading.overtakings);
    }
  }

 private:
  /// Returns the time against the group's baseline, whose own is exactly 1.
  Interval relative_time(Result const& result) const {
    return ratios_.contains(result.id) ? ratios_.at(result.id) : Interval{1, 1, 1};
  }

  void find_overtakings(Named<Line>::value_type const& one, Named<Line>::value_type const& other,
                        std::vector<Overtaking>& found) const {
    constexpr double margin = 1.01;
    std::optional<std::pair<double, bool>> last;  // a size, and whether `one` led there
    for (auto const& [size, result] : one.second) {
      if (!other.second.contains(size) || other.second.at(size)->group != result->group) continue;
      auto const ours = relative_time(*result);
      auto const theirs = relative_time(*other.second.at(size));
      bool const leads = margin * ours.high < theirs.low;
      if (!leads && !(margin * theirs.high < ours.low)) continue;
      if (last && last->second != leads)
        found.push_back(
            {(leads ? one : other).first, (leads ? other : one).first, last->first, size});
      last = {size, leads};
    }
  }

  bool ranks_variants_;
  std::map<std::string, Interval> ratios_;
};

}  // namespace

std::string growth_of(std::vector<SizedTime> const& points) {
  if (points.size() < min_sizes) return "";
  auto const [least, most] = std::ranges::minmax(points, {}, &SizedTime::size);
  if (least.size <= 0 || most.size < min_span * least.size || !std::isfinite(most.size) ||
      std::ranges::min(points, {}, &SizedTime::time_ns).time_ns <= 0)
    return "";
  auto const error = [&](GrowthModel const& model) { return error_of(model, points); };
  auto const& best = *std::ranges::min_element(growth_models, {}, error);
  auto const power = fitted_power(points);
  auto const power_error = error({"", power, 0});
  if (error(best) <= std::max(close_fit, std::min(1.5 * power_error, worst_fit))) return best.name;
  return power_error <= worst_fit ? fmt::format("n^{:.2f}", power) : "";
}

std::vector<SweepReading> read_sweeps(Results const& run) {
  auto const sizes = size_params(run);
  std::vector<std::pair<SweepReading, Named<Line>>> sweeps;
  std::map<std::array<std::string, 3>, std::size_t> indices;
  for (auto const& result : run.results) {
    for (auto const& [param, value] : result.params) {
      auto const size = as_size(value);
      if (!result.time_ns || !size || is_ranked_along(result.variants, param) ||
          !sizes.contains({shown_case(result), param}))
        continue;
      std::string others;
      for (auto const& [name, each] : result.params) {
        bool const is_matched = result.variants != ranked_cases ||
                                result.group.find("/" + name + ":") != std::string::npos;
        if (name != param && !is_ranked_along(result.variants, name) && is_matched)
          others += (others.empty() ? "" : " ") + name + ":" + to_text(each);
      }
      others += settings_suffix(result.id);
      auto const [entry, is_new] =
          indices.try_emplace({shown_case(result), param, others}, sweeps.size());
      if (is_new) sweeps.push_back({{shown_case(result), param, others}, {}});
      auto& lines = sweeps[entry->second].second;
      auto const name = line_name_of(result);
      if (find_named(lines, name) == nullptr) lines.emplace_back(name, Line{});
      (*find_named(lines, name))[*size] = &result;
    }
  }
  SweepReader const reader(run);
  std::vector<SweepReading> readings;
  for (auto& [reading, lines] : sweeps) {
    reader.read(lines, reading);
    if (!reading.growths.empty() || !reading.overtakings.empty())
      readings.push_back(std::move(reading));
  }
  return readings;
}

}  // namespace benchdock::host
