// The order in which two streams were written is lost in their buffers. Progress usually goes to
// standard error and results to standard output, so that is read last.
#include "reader.hpp"

#include "json_search.hpp"
#include "lines.hpp"
#include "pattern_search.hpp"

namespace figures {
namespace {

/// Returns what JsonSearch::finish does.
std::string search_stream(std::istream& stream, std::span<Rule const> rules, Sightings& sightings) {
  std::vector<PatternSearch> patterns;
  for (auto const& rule : rules) {
    if (rule.match) patterns.emplace_back(rule, sightings);
  }
  JsonSearch json(rules, sightings);
  for_each_line(stream, [&](std::string_view line) {
    for (auto& pattern : patterns) pattern.take(line);
    json.take(line);
  });
  return json.finish();
}

}  // namespace

std::vector<benchdock::harness::Figure> read_figures(std::span<Rule const> rules,
                                                     std::istream& output, std::istream& errors,
                                                     bool is_listing) {
  Sightings sightings;
  search_stream(errors, rules, sightings);
  auto const json_failure = search_stream(output, rules, sightings);
  for (auto const& rule : rules) {
    if (!is_listing || rule.is_optional || sightings.has_any(rule)) continue;
    throw std::runtime_error(
        rule.place + ": this figure is nowhere in the output" +
        (rule.json && !json_failure.empty() ? ", whose JSON is broken: " + json_failure : ""));
  }
  return sightings.figures();
}

}  // namespace figures
