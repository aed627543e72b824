// Writes CSV (RFC 4180) with one row for each result, for spreadsheets and data frames.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/leaderboard.hpp"
#include "report/formats.hpp"
#include "report/formatting.hpp"
#include "report/outcomes.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

/// Escapes text for one cell. A spreadsheet would run text that starts like a formula, so such text
/// gets a leading apostrophe. Text with a semicolon is quoted too, as some locales split on that.
std::string csv_cell(std::string_view given) {
  auto text = printable(given);
  bool const is_formula = trim(text).find_first_of("=+-@") == 0;
  if (!is_formula && text.find_first_of("\",;") == std::string::npos) return text;
  std::string cell = is_formula ? "\"'" : "\"";
  for (char const c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + "\"";
}

template <class T>
  requires std::is_arithmetic_v<T>
std::string csv_cell(T number) {
  return std::isfinite(static_cast<double>(number)) ? fmt::format("{}", number) : "";
}

template <class T>
std::string csv_cell(std::optional<T> const& value) {
  return value ? csv_cell(*value) : "";
}

/// Calls `field(title, value)` for each fixed column, which is all but the parameters and counters.
void csv_fields(Results const& run, Outcome const& outcome, auto&& field) {
  static Result const no_result;
  static Comparison const no_comparison;
  auto const& result = outcome.is_absent ? no_result : *outcome.result;
  bool const is_compared = outcome.comparison != nullptr;
  auto const& comparison = is_compared ? *outcome.comparison : no_comparison;
  Interval const no_interval{.estimate = std::nan("")};
  auto const time = result.time_ns.value_or(no_interval);
  auto const ratio = comparison.ratio.value_or(no_interval);
  auto const& machine = machine_of(run, *outcome.result);

  field("id", outcome.result->id);
  field("case", outcome.result->case_name);
  field("side", outcome.side());
  field("status", outcome.is_absent ? "" : name_of(result.status));
  field("message", result.message.empty() ? comparison.message : result.message);
  field("clock", result.time_ns ? name_of(result.clock) : "");
  field("time_ns", time.estimate);
  field("time_low_ns", time.low);
  field("time_high_ns", time.high);
  field("ns_per_item", result.ns_per_item());
  field("items_per_second", result.per_second(result.items));
  field("bytes_per_second", result.per_second(result.bytes));
  field("ratio", ratio.estimate);
  field("ratio_low", ratio.low);
  field("ratio_high", ratio.high);
  field("verdict", is_compared ? name_of(comparison.verdict) : "");
  field("paired", comparison.ratio ? std::optional(comparison.paired) : std::nullopt);
  field("baseline", comparison.baseline);
  field("baseline_side", comparison.baseline_side);
  field("group", result.group);
  field("rank", result.rank);
  field("tied_with_best", result.tied_with_best);
  field("concurrency", result.concurrency);
  field("cpu_time_ns", result.cpu_time_ns);
  field("cycles", result.cycles);
  field("instructions", result.instructions);
  field("allocations", result.allocations);
  field("allocated_bytes", result.allocated_bytes);
  field("peak_memory_bytes", result.peak_memory_bytes);
  field("date", machine.date);
  field("label", machine.label);
  field("host", machine.host);
  field("could_hide", comparison.could_hide);
  field("undecided", is_compared ? std::optional(comparison.undecided) : std::nullopt);
  field("threshold", is_compared ? std::optional(comparison.threshold) : std::nullopt);
  field("accepted", comparison.accepted);
  field("gate", run.gate && run.gate->outcome ? name_of(*run.gate->outcome) : "");
}

/// The columns that a file has if any of its runs has a leaderboard. Each result repeats its
/// variant's row.
void leaderboard_fields(LeaderboardRow const* found, auto&& field) {
  static LeaderboardRow const no_row;
  auto const& row = found != nullptr ? *found : no_row;
  auto const speedup = row.speedup.value_or(Interval{.estimate = std::nan("")});
  field("leaderboard_status", found != nullptr ? name_of(row.status) : "");
  field("leaderboard_rank", row.rank);
  field("leaderboard_speedup", speedup.estimate);
  field("leaderboard_speedup_low", speedup.low);
  field("leaderboard_speedup_high", speedup.high);
  field("leaderboard_worst", row.worst);
  field("leaderboard_declined", found != nullptr ? std::optional(row.declined) : std::nullopt);
}

void add_metric_figures(Outcome const& outcome, Params& figures) {
  for (auto const& [name, value] : outcome.result->metrics) {
    if (!value.threshold) continue;
    figures.insert(figures.end(), {{"metric." + name, value.mean.estimate},
                                   {"metric." + name + ".unit", value.unit}});
  }
  if (outcome.comparison == nullptr) return;
  for (auto const& [name, metric] : outcome.comparison->metrics) {
    auto const ratio = metric.ratio.value_or(Interval{.estimate = std::nan("")});
    auto const stem = "metric." + name;
    set_named<Scalar>(figures, stem, metric.values.candidate.value_or(std::nan("")));
    figures.insert(figures.end(), {{stem + ".ratio", ratio.estimate},
                                   {stem + ".ratio_low", ratio.low},
                                   {stem + ".ratio_high", ratio.high},
                                   {stem + ".verdict", std::string(name_of(metric.verdict))}});
  }
}

/// Returns the figures that have a column only if some result has them.
Params rare_figures(Results const& run, Outcome const& outcome) {
  auto const& result = *outcome.result;
  Params figures;
  if (outcome.is_absent) return figures;
  if (result.user_time_ns && result.system_time_ns)
    figures = {{"user_time_ns", *result.user_time_ns}, {"system_time_ns", *result.system_time_ns}};
  if (auto const& latency = result.latency)
    figures.insert(figures.end(), {{"median_ns", latency->median_ns},
                                   {"p99_ns", latency->p99_ns},
                                   {"worst_ns", latency->worst_ns}});
  if (result.pareto) figures.emplace_back("pareto", *result.pareto);
  if (auto const rate = result.per_second(result.flops))
    figures.emplace_back("flops_per_second", *rate);
  if (result.finalist) {
    bool const has_won =
        *result.finalist && std::ranges::count(run.winners, result.id, &Winner::id) > 0;
    figures.insert(figures.end(), {{"finalist", *result.finalist}, {"winner", has_won}});
  }
  for (auto const& [name, value] : result.defines) figures.emplace_back("define." + name, value);
  add_metric_figures(outcome, figures);
  return figures;
}

/// Returns the names in the lists that `list_of` gives for each outcome, in order of first
/// appearance.
template <class ListOf>
std::vector<std::string> all_names(std::span<Results const> runs, ListOf const& list_of) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (auto const& run : runs) {
    for (auto const& outcome : outcomes_of(run)) {
      for (auto const& [name, value] : list_of(run, outcome)) {
        if (seen.insert(name).second) names.push_back(name);
      }
    }
  }
  return names;
}

std::string csv_header(std::vector<std::string> const& params,
                       std::vector<std::string> const& counters,
                       std::vector<std::string> const& figures, bool has_leaderboard) {
  std::vector<std::string> titles;
  Result const blank;
  csv_fields({}, {&blank, nullptr}, [&](char const* title, auto&&) { titles.emplace_back(title); });
  auto const add = [&](std::string name, char const* prefix) {
    while (std::ranges::count(titles, csv_cell(name)) > 0) name.insert(0, prefix);
    titles.push_back(csv_cell(name));
  };
  for (auto const& name : params) add(name, "param.");
  for (auto const& name : counters) add(name, "counter.");
  for (auto const& name : figures) add(name, "figure.");
  if (has_leaderboard)
    leaderboard_fields(nullptr, [&](char const* title, auto&&) { add(title, "figure."); });
  return join(titles, ",") + "\n";
}

}  // namespace

std::string render_csv(std::span<Results const> runs) {
  auto const params =
      all_names(runs, [](Results const& /*run*/, Outcome const& of) { return of.result->params; });
  auto const counters = all_names(
      runs, [](Results const& /*run*/, Outcome const& of) { return of.result->counters; });
  auto const figures = all_names(runs, rare_figures);
  std::map<std::tuple<Results const*, std::string, std::string>, LeaderboardRow> standings;
  for (auto const& run : runs) {
    for (auto const& row : leaderboard_of(run)) standings[{&run, row.case_name, row.variant}] = row;
  }
  auto text = csv_header(params, counters, figures, !standings.empty());
  for (auto const& run : runs) {
    for (auto const& outcome : outcomes_of(run)) {
      auto const add = [&](auto const& value) { (text += csv_cell(value)) += ','; };
      csv_fields(run, outcome, [&](char const*, auto const& value) { add(value); });
      auto const add_named = [&](std::vector<std::string> const& names, auto const& values) {
        for (auto const& name : names) {
          auto const* const value = find_named(values, name);
          std::visit(add, value != nullptr ? Scalar(*value) : Scalar(std::string()));
        }
      };
      add_named(params, outcome.result->params);
      add_named(counters, outcome.is_absent ? Named<double>{} : outcome.result->counters);
      add_named(figures, rare_figures(run, outcome));
      auto const row =
          standings.find({&run, shown_case(*outcome.result), variant_of(*outcome.result)});
      if (!standings.empty())
        leaderboard_fields(row != standings.end() ? &row->second : nullptr,
                           [&](char const*, auto const& value) { add(value); });
      text.back() = '\n';
    }
  }
  return text;
}

std::string render_history_csv(Results const& run) {
  auto const timeline = run.timeline.value_or(Timeline{});
  std::map<std::string_view, std::string> commit_cells;
  for (auto const& commit : timeline.commits)
    commit_cells[commit.commit] = csv_cell(commit.date) + "," + csv_cell(commit.subject);
  std::map<std::array<std::string_view, 3>, char const*> steps;
  for (auto const& step : run.steps)
    steps[{step.id, step.metric, step.commit}] = name_of(step.verdict);

  std::string text = "id,metric,commit,date,subject,against,ratio,ratio_low,ratio_high,step\n";
  for (auto const& [id, metric, points] : run.history) {
    for (auto const& [commit, ratio] : points) {
      auto const step = steps.find({id, metric, commit});
      text += join({csv_cell(id), csv_cell(metric), csv_cell(commit),
                    commit_cells.try_emplace(commit, ",").first->second,
                    csv_cell(points.front().commit), csv_cell(ratio.estimate), csv_cell(ratio.low),
                    csv_cell(ratio.high), step != steps.end() ? step->second : ""},
                   ",") +
              "\n";
    }
  }
  return text;
}

}  // namespace benchdock::host
