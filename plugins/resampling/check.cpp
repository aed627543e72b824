// Checks implementations of rejection_resample statistically, so they need not draw the same random
// numbers as the reference.
#include <cmath>
#include <numeric>

#include "common/bridge/bridge.hpp"
#include "common/pipeline/drain.hpp"
#include "resampling/odds.hpp"
#include "resampling/registration.hpp"
#include "resampling/shares.hpp"

namespace resampling {
namespace {

namespace bd = benchdock;
using pipeline::Tuple;

/// The check reads at most this many inputs. For a longer input it checks only the outputs' types
/// and classes.
constexpr std::int64_t max_elements = 20'000;
/// A correct implementation exceeds this many standard errors once in 500 million tests.
constexpr double standard_errors = 6;
/// Estimated shares are checked only if the input has this many elements of each wanted class. With
/// fewer, the estimate still depends too much on its starting count.
constexpr double settled_count = 300;

std::int64_t class_of(Settings const& settings, std::span<pipeline::Tensor const> element) {
  Tuple results{element[0]};
  if (settings.class_of) settings.class_of(element, results);
  std::int64_t label = -1;
  visit_integer(results.at(0).dtype(), [&]<class T>(T) { label = +results[0].scalar<T>(); });
  return label;
}

/// Returns the class of each pair, after checking that it is the class of the pair's element.
std::vector<std::int64_t> check_classes(bd::Outcome const& outcome, Settings const& settings,
                                        std::vector<Tuple> const& pairs) {
  std::vector<std::int64_t> labels;
  for (auto const& pair : pairs) {
    auto const found = labels.emplace_back(pair[0].scalar<std::int64_t>());
    auto const expected = class_of(settings, std::span(pair).subspan(1));
    if (found == expected && found >= 0 && found < std::ssize(settings.target)) continue;
    outcome.require(false, fmt::format("classes[{}]: expected {}, found {}", labels.size() - 1,
                                       expected, found));
  }
  return labels;
}

bool is_subsequence(std::vector<Tuple> const& pairs, std::vector<Tuple> const& inputs) {
  auto pair = pairs.begin();
  for (auto const& input : inputs) {
    if (pair != pairs.end() && std::equal(input.begin(), input.end(), pair->begin() + 1)) ++pair;
  }
  return pair == pairs.end();
}

void check_shares(bd::Outcome const& outcome, Settings const& settings,
                  std::vector<double> const& counts, std::span<std::int64_t const> labels) {
  Weights const weights(settings.target, settings.initial);
  std::vector<double> expected = weights.target;
  if (weights.is_estimated) {
    for (std::size_t c = 0; c < counts.size(); ++c) {
      if (weights.target[c] > 0 && counts[c] < settled_count) return;
    }
    outcome.require(!labels.empty(), "pairs: expected some, found none");
    labels = labels.subspan(labels.size() / 2);
  } else {
    // These expected shares use the input's real counts, so they hold even if `initial` is wrong.
    double const floor = settings.mode == Mode::mixed ? weights.min_ratio : 0;
    for (std::size_t c = 0; c < counts.size(); ++c)
      expected[c] = counts[c] * (weights.ratios[c] - floor);
    double const excess = std::accumulate(expected.begin(), expected.end(), 0.0);
    double const total = std::accumulate(counts.begin(), counts.end(), 0.0);
    for (std::size_t c = 0; c < counts.size() && total > 0; ++c) {
      expected[c] =
          floor * counts[c] / total + (excess > 0 ? (1 - floor) * expected[c] / excess : 0);
    }
    // The output ends when either the filtered or the unfiltered cursor runs out.
    double const length = floor > 1 - 1e-9
                              ? total
                              : std::min(excess / (weights.max_ratio - floor) / (1 - floor),
                                         total / std::max(floor, 1e-9));
    double const spread =
        std::sqrt(length / std::max(std::min(floor, 1 - floor), floor == 0 ? 1 : 0.01));
    outcome.require(
        std::abs(static_cast<double>(labels.size()) - length) <= standard_errors * 2 * spread,
        fmt::format("pairs: expected about {:.0f}, found {}", length, labels.size()));
  }
  auto const wrong = find_wrong_share(labels, expected, standard_errors);
  outcome.require(wrong.empty(), wrong);
}

void judge(bd::Outcome const& outcome) {
  auto const settings = read_settings(outcome);
  auto const input = bridge::from_sdk(outcome.get<bd::Stream>("input"));
  auto const output = bridge::from_sdk(outcome.result<bd::Stream>("pairs"));
  auto const spec = rejection_resample(input, settings).spec();
  outcome.require(output.spec() == spec, fmt::format("pairs: expected the parts {}, found {}",
                                                     to_string(spec), to_string(output.spec())));
  auto const inputs = collect(input, {}, max_elements);
  auto const pairs = collect(output, {}, 2 * max_elements);
  auto const labels = check_classes(outcome, settings, pairs);
  if (std::ssize(inputs) == max_elements) return;

  outcome.require(settings.mode == Mode::mixed || is_subsequence(pairs, inputs),
                  "elements: expected some of the input's, in order and once each");
  std::vector<double> counts(settings.target.size());
  for (auto const& element : inputs) ++counts.at(class_of(settings, element));
  check_shares(outcome, settings, counts, labels);
}

/// Returns a stream of (label, row number), with labels drawn according to `weights`.
bd::Stream labelled_rows(bd::Random& random, std::int64_t count, std::vector<int> const& weights) {
  std::vector<std::int32_t> urn;
  for (std::size_t c = 0; c < weights.size(); ++c)
    urn.insert(urn.end(), weights[c], static_cast<std::int32_t>(c));
  bd::Array<std::int32_t> labels({count});
  bd::Array<std::int64_t> rows({count});
  for (auto& label : labels) label = urn[random() % urn.size()];
  std::iota(rows.begin(), rows.end(), 0);
  return bd::Stream::slice(labels, rows);
}

void make_trial(bd::Trial& trial) {
  struct Row {
    std::vector<int> initial;
    std::vector<double> target;
    bool is_known;
    char const* mode;
    std::int64_t count = 4000;
  };
  Row const rows[] = {{{1, 1, 1, 1, 1}, {18, 1, 1, 0, 0}, true, "single"},
                      {{6, 3, 1}, {1, 1, 1}, false, "single"},
                      {{1, 1, 0}, {0.7, 0.3, 0}, true, "single"},
                      {{4, 1}, {1, 1}, true, "mixed"},
                      {{1, 1}, {1, 1}, true, "single", 0}};
  auto const& row = rows[trial.index()];
  trial.set("input", labelled_rows(trial.random(), row.count, row.initial))
      .set("target", row.target)
      .set("mode", row.mode)
      .set("seed", trial.random().integer(0, 1 << 30));
  if (row.is_known) trial.set("initial", row.initial);
}

void make_class_of_trial(bd::Trial& trial) {
  trial.set("input", labelled_rows(trial.random(), 2000, {1}))
      .set("target", {1, 1})
      .set("initial", {3, 1})
      .set("class_of", bd::Function([](std::int32_t, std::int64_t row) { return row % 4 / 3; }));
}

}  // namespace

void add_check(bd::Op& op) { op.trials(5, make_trial).trial(make_class_of_trial).rule(judge); }

}  // namespace resampling
