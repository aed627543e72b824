// Writes the HTML report: one page that works offline, made by putting the results as JSON into the
// template under page/.
#include "analysis/history/follow.hpp"
#include "analysis/pareto.hpp"
#include "analysis/sizes.hpp"
#include "model/lasting_names.hpp"
#include "model/metric_table.hpp"
#include "model/variants.hpp"
#include "report/closing_line.hpp"
#include "report/explanations.hpp"
#include "report/formats.hpp"
#include "report/formatting.hpp"
#include "report/gate_text.hpp"
#include "report/history_text.hpp"
#include "report/leaderboard_text.hpp"
#include "report/metric_text.hpp"
#include "report/outcomes.hpp"
#include "report/page/page.hpp"
#include "report/page_history.hpp"
#include "report/reach_text.hpp"
#include "report/warnings.hpp"
#include "report/winners_text.hpp"
#include "support/escape.hpp"
#include "support/json.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

Json page_interval(std::optional<Interval> const& of) {
  return of ? Json{of->estimate, of->low, of->high} : Json();
}

/// Returns the lines that the page shows when the reader expands a row.
Json page_details(Result const& result) {
  auto lines = fault_lines(result);
  for (auto const& warning : result.warnings)
    lines.push_back("warning: " + without_cache_paths(warning));
  auto const add = [&](std::string const& name, auto const& value) {
    if (value) lines.push_back(name + ": " + format_count(*value));
  };
  if (result.clock != ClockKind::wall)
    lines.push_back("clock: " + std::string(name_of(result.clock)));
  add("threads at once (the time is one's latency, and a rate is their total)", result.concurrency);
  if (auto const usage = format_usage(result); !usage.empty()) lines.push_back(usage);
  add("inputs that took turns", result.inputs);
  add("cycles", result.cycles);
  add("instructions", result.instructions);
  for (auto const& [name, value] : shown_metrics(result))
    lines.push_back(name + ": " + format_metric(value));
  return lines;
}

Json page_metrics(Comparison const& comparison) {
  Json all = Json::array();
  for (auto const& line : metric_lines(comparison)) {
    all.push_back({{"name", line.name},
                   {"baseline", line.baseline},
                   {"candidate", line.candidate},
                   {"change", line.change},
                   {"verdict", encode(line.verdict)},
                   {"message", line.message}});
  }
  return all;
}

/// The values are in their base units, which the page knows how to scale.
Json page_tradeoff(Result const& result) {
  auto const all = metrics_of(result);
  Json page = Json::array();
  for (auto const& name : result.tradeoff) {
    auto const& value = *find_named(all, name);
    auto const [factor, base] = scale_of(value.unit);
    page.push_back({{"name", name},
                    {"value", value.mean.estimate * factor},
                    {"unit", base},
                    {"better", name_of(value.better)},
                    {"text", format_metric(value)}});
  }
  return page;
}

Json page_causes(std::vector<FunctionLine> const& lines) {
  Json all = Json::array();
  for (auto const& line : lines)
    all.push_back(Json::array({line.amount, line.function, line.place, line.note}));
  return all;
}

Json page_profile(Profile const& profile) {
  Json page{{"functions", Json::array()}, {"stacks", Json::array()}};
  for (auto const& function : profile.functions) {
    page["functions"].push_back(
        Json::array({function.name, function.file.empty()
                                        ? function.object
                                        : function.file + ":" + std::to_string(function.line)}));
  }
  for (auto const& stack : profile.stacks)
    page["stacks"].push_back(Json::array({stack.frames, stack.time_ns}));
  return page;
}

Json page_latency(Latency const& latency) {
  Json page{{"text", format_latency(latency) + ", of " + count_of(latency.iterations, "iteration")},
            {"bars", Json::array()}};
  for (auto const& [low, high, count] : latency.histogram)
    page["bars"].push_back(Json::array({low, high, count}));
  return page;
}

Json page_row(Outcome const& outcome, LastingNames const& names) {
  auto const& result = *outcome.result;
  Json row{{"id", result.id}, {"side", outcome.side()}, {"case", shown_case(result)}};
  if (auto const* const comparison = outcome.comparison) {
    row["verdict"] = name_of(comparison->verdict);
    row["verdictText"] = format_full_verdict(*comparison);
    row["metrics"] = page_metrics(*comparison);
    row["ratio"] = page_interval(comparison->ratio);
    row["threshold"] = comparison->threshold;
    row["baselineId"] = comparison->baseline;
    row["baseline"] = full_name(comparison->baseline, comparison->baseline_side);
    if (comparison->causes) {
      row["causes"] = page_causes(cause_lines(*comparison->causes));
      auto& differences = row["differences"] = Json::array();
      for (auto const& cause : *comparison->causes)
        differences.push_back(
            Json::array({cause.function, cause.replaces, cause.difference_ns.estimate}));
    }
  }
  if (outcome.is_absent) return row;

  row["status"] = name_of(result.status);
  row["message"] = result.message;
  row["lastingName"] = names.of(result);
  row["params"] = coordinates(result);
  row["machine"] = result.machine.value_or(0);
  row["time"] = page_interval(result.time_ns);
  row["timeText"] = format_result_time(&result);
  row["samples"] = result.time_ns ? encode(result.samples_ns) : Json::array();
  row["itemRate"] = encode(result.per_second(result.items));
  row["byteRate"] = encode(result.per_second(result.bytes));
  row["flopRate"] = encode(result.per_second(result.flops));
  for (auto const& [name, value] : result.defines)
    row["defines"].push_back(Json::array({name, to_text(value)}));
  row["finalist"] = encode(result.finalist);
  row["group"] = result.group;
  row["variants"] = split(result.variants, variants_separator);
  row["variant"] = shown_variant(result);
  if (result.tradeoff.size() > 1 && result.rank && obstacle_to_tradeoff(result).empty()) {
    row["tradeoff"] = page_tradeoff(result);
    row["pareto"] = encode(result.pareto);
  }
  for (auto const& [name, value] : result.metrics) {
    if (value.threshold)
      row["values"].push_back(Json::array({name, value.mean.estimate, format_metric(value)}));
  }
  row["rank"] = encode(result.rank);
  row["tied"] = result.tied_with_best.value_or(false);
  if (result.profile) row["profile"] = page_profile(*result.profile);
  if (result.latency) row["latency"] = page_latency(*result.latency);
  row["details"] = page_details(result);
  if (outcome.comparison != nullptr && !outcome.comparison->reached_by.empty())
    row["details"].push_back(reached_by_line(outcome.comparison->reached_by));
  auto& missed = row["missed"] = Json::array();
  for (auto const& expectation : result.expectations) {
    if (!expectation.met) missed.push_back(expectation.name + ": " + expectation.message);
  }
  return row;
}

Json page_machine(Context const& context) {
  Named<std::string> facts{
      {"processor", context.cpu},
      {"CPUs", context.cpus > 0 ? std::to_string(context.cpus) : ""},
      {"memory", context.memory_bytes > 0 ? format_bytes(context.memory_bytes) : ""},
      {"CPU quota", context.cpu_quota ? fmt::format("{:g}", *context.cpu_quota) : ""},
      {"memory limit", context.memory_limit_bytes ? format_bytes(*context.memory_limit_bytes) : ""},
      {"system", context.system},
      {"governor", context.governor},
      {"benchdock", context.benchdock}};
  for (auto const& [name, value] : context.facts) facts.emplace_back(name, to_text(value));
  auto model = context.cpu;
  if (context.cpus > 0) model += (model.empty() ? "" : ", ") + count_of(context.cpus, "CPU");
  if (auto const* const gpu = find_named(facts, "gpu.name")) model += ", " + *gpu;
  return {{"host", context.host}, {"model", model}, {"facts", facts}};
}

Json page_leaderboard(LeaderboardText const& board) {
  Json page{{"case", board.case_name}, {"subtitle", board.subtitle}};
  for (auto const& line : board.lines) {
    page["rows"].push_back({{"id", board.case_name + " " + line.row.variant},
                            {"variant", line.row.variant},
                            {"status", name_of(line.row.status)},
                            {"rank", line.rank},
                            {"speedup", page_interval(line.row.speedup)},
                            {"speedupText", line.speedup},
                            {"worst", line.worst},
                            {"note", line.note}});
  }
  return page;
}

std::vector<std::string> page_warnings(Results const& run) {
  auto warnings = run_warnings(run);
  std::ranges::transform(warnings, warnings.begin(), without_cache_paths);
  return warnings;
}

Json page_run(Results const& run) {
  Json page{{"date", run.context.date},
            {"label", run.context.label},
            {"title", format_run_title(run.context)},
            {"mode", name_of(run.mode)},
            {"summary", closing_line(run)},
            {"isHistory", run.timeline.has_value()},
            {"warnings", page_warnings(run)},
            {"plugins", Json::array()},
            {"rows", Json::array()}};
  for (auto const& context :
       run.machines.empty() ? std::span(&run.context, 1) : std::span(run.machines)) {
    page["machines"].push_back(page_machine(context));
  }
  for (auto const& plugin : run.context.plugins) {
    page["plugins"].push_back(Json::array({full_name(plugin.name, plugin.side), plugin.version,
                                           plugin.compiler, plugin.build_id, plugin.path}));
  }
  if (auto const* const gate = concluded_gate(run)) {
    page["gate"] = {{"outcome", encode(gate->outcome)}, {"line", gate_line(run)},
                    {"reasons", gate->reasons},         {"remarks", gate_remarks(*gate)},
                    {"trailers", gate->trailers},       {"trailersTitle", trailers_title}};
  }
  for (auto const& revision : run.context.revisions)
    page["revisions"].push_back({{"label", revision.label}, {"text", format_revision(revision)}});
  for (auto const& finding : findings_of(run)) {
    page["findings"].push_back({{"id", finding.id},
                                {"verdict", name_of(finding.verdict)},
                                {"change", finding.change},
                                {"commit", finding.commit},
                                {"note", finding.note},
                                {"metric", finding.metric},
                                {"lastCommit", finding.last_commit},
                                {"causes", page_causes(finding.causes)}});
  }
  if (run.timeline) {
    page["history"] = page_history(run);
  } else if (auto const along =
                 run.context.revisions.size() > 2 ? history_of_runs({&run, 1}) : std::nullopt) {
    page["history"] = page_history(*along);
  }
  for (auto const& board : leaderboard_texts(run))
    page["leaderboards"].push_back(page_leaderboard(board));
  for (auto const& [case_name, lines, single_choice] : winners_texts(run)) {
    auto& winners = page["winners"].emplace_back(
        Json{{"case", case_name}, {"titles", winner_titles}, {"singleChoice", single_choice}});
    for (auto const& [group, shape, variant, time, rate, share, note] : lines)
      winners["rows"].push_back(
          {{"id", group}, {"cells", Json::array({shape, variant, time, rate, share, note})}});
  }
  page["growth"] = sweep_notes(run);
  page["sizes"] = Json::array();
  for (auto const& [case_name, param] : size_params(run))
    page["sizes"].push_back(case_name + "/" + param);
  LastingNames const names({&run, 1});
  ResultIndex const index(run);
  auto& rows = page["rows"];
  auto const unchanged = unchanged_instances(run);
  for (auto const& outcome : outcomes_of(run)) {
    auto const* const comparison = outcome.comparison;
    if (unchanged.contains(comparison != nullptr ? comparison->baseline : outcome.result->id))
      continue;
    rows.push_back(page_row(outcome, names));
    if (comparison == nullptr) continue;
    for (auto const& mark : gate_marks(run, index, *comparison))
      rows.back()["verdictText"].get_ref<std::string&>() += "; " + mark;
  }
  page["folded"] = Json::array();
  if (!unchanged.empty())
    page["folded"].push_back({{"line", unchanged_line(run)}, {"items", unchanged}});
  if (count_not_benchmarked(run) > 0) {
    auto& fold = page["folded"].emplace_back(Json{{"line", not_benchmarked_line(run)}});
    for (auto const& change : run.not_benchmarked.value())
      fold["items"].push_back(change.function + " in " + change.object);
  }
  return page;
}

void make_printable(Json& json) {
  if (json.is_string()) json = printable_lines(json.get_ref<std::string const&>());
  if (!json.is_structured()) return;
  for (auto& item : json) make_printable(item);
}

}  // namespace

std::string render_html(std::span<Results const> runs) {
  Json data = Json::array();
  for (auto const& run : runs) data.push_back(page_run(run));
  make_printable(data);

  constexpr std::string_view slot = "RESULTS_AS_JSON";
  auto const page = page_template();
  auto const cut = page.find(slot);
  std::string text(page.substr(0, cut));
  // Each "<" is escaped, so that the data can neither close its script element nor open a comment.
  for (char const c : dump(data)) text += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  return text += page.substr(cut + slot.size());
}

}  // namespace benchdock::host
