// Gives each field of the results its name in JSON. docs/reference/results.md describes the fields.
#include "model/results_json.hpp"

#include "support/units.hpp"

namespace benchdock::host {

constexpr auto sparse = Presence::unless_empty;
constexpr auto required = Presence::required;

void fields(Interval& value, auto&& field) {
  field("estimate", value.estimate, required);
  field("low", value.low);
  field("high", value.high);
}

/// JSON has no number that is not finite. Such a one is null, and the field `NAME_text` spells it.
void unbounded_field(std::string const& name, std::optional<double>& number, auto&& field) {
  field(name.c_str(), number);
  auto text = number && !std::isfinite(*number) ? format_quantity(*number, "") : "";
  field((name + "_text").c_str(), text, sparse);
  if (!text.empty()) number = std::strtod(text.c_str(), nullptr);
}

void fields(MetricValue& value, auto&& field) {
  std::optional estimate = value.mean.estimate;
  unbounded_field("estimate", estimate, field);
  value.mean.estimate = estimate.value_or(0);
  field("low", value.mean.low);
  field("high", value.mean.high);
  field("unit", value.unit);
  field("better", value.better);
  field("declared", value.is_declared, sparse);
  field("threshold", value.threshold);
  auto resolution = value.resolution > 0 ? std::optional(value.resolution) : std::nullopt;
  field("resolution", resolution);
  value.resolution = resolution.value_or(0);
}

void fields(MetricPair& value, auto&& field) {
  unbounded_field("baseline", value.baseline, field);
  unbounded_field("candidate", value.candidate, field);
  field("unit", value.unit, value.baseline || value.candidate ? Presence::usual : sparse);
}

void fields(MetricChange& value, auto&& field) {
  fields(value.values, field);
  field("ratio", value.ratio);
}

void fields(MetricComparison& value, auto&& field) {
  fields(static_cast<MetricChange&>(value), field);
  field("verdict", value.verdict, required);
  field("threshold", value.threshold);
  field("message", value.message, sparse);
  field("undecided", value.undecided, sparse);
}

void fields(TimeRange& value, auto&& field) {
  field("low", value.low, required);
  field("high", value.high, required);
}

void fields(ProfiledFunction& value, auto&& field) {
  field("function", value.name, required);
  field("object", value.object, sparse);
  field("file", value.file, sparse);
  auto line = value.line > 0 ? std::optional(value.line) : std::nullopt;
  field("line", line);
  value.line = line.value_or(0);
  field("self_ns", value.self_ns);
  field("total_ns", value.total_ns);
}

void fields(ProfiledStack& value, auto&& field) {
  field("frames", value.frames, required);
  field("time_ns", value.time_ns, required);
}

void fields(Profile& value, auto&& field) {
  field("samples", value.samples);
  field("functions", value.functions);
  field("stacks", value.stacks);
}

void fields(Change& value, auto&& field) {
  field("function", value.function, sparse);
  field("object", value.object, sparse);
  field("file", value.file, sparse);
  field("reason", value.reason, sparse);
}

void fields(CallSite& value, auto&& field) {
  field("function", value.function, required);
  field("file", value.file, sparse);
  field("line", value.line);
}

void fields(Cause& value, auto&& field) {
  field("function", value.function, required);
  field("object", value.object, sparse);
  field("file", value.file, sparse);
  field("line", value.line);
  field("caller", value.caller, sparse);
  field("replaces", value.replaces, sparse);
  field("baseline_ns", value.baseline_ns);
  field("candidate_ns", value.candidate_ns);
  field("difference_ns", value.difference_ns, required);
  field("code", value.code, required);
  field("origin", value.origin);
}

void fields(LatencyBucket& value, auto&& field) {
  field("low_ns", value.low_ns, required);
  field("high_ns", value.high_ns, required);
  field("count", value.count, required);
}

void fields(Latency& value, auto&& field) {
  field("iterations", value.iterations);
  field("median_ns", value.median_ns, required);
  field("p99_ns", value.p99_ns, required);
  field("worst_ns", value.worst_ns, required);
  field("histogram", value.histogram);
}

void fields(Fault& value, auto&& field) {
  field("phase", value.phase);
  field("output", value.output);
  field("backtrace", value.backtrace);
}

void fields(Expectation& value, auto&& field) {
  field("name", value.name, required);
  field("met", value.met, required);
  field("message", value.message);
}

void fields(Result& value, auto&& field) {
  field("id", value.id, required);
  field("case", value.case_name, required);
  field("params", value.params);
  field("defines", value.defines, sparse);
  field("side", value.side, sparse);
  field("original_name", value.original_name, sparse);
  field("status", value.status, required);
  field("message", value.message);
  field("clock", value.clock);
  field("time_ns", value.time_ns);
  // These rates are computed from other fields, so they are local variables, not members.
  auto ns_per_item = value.ns_per_item();
  auto items_per_second = value.per_second(value.items);
  auto bytes_per_second = value.per_second(value.bytes);
  auto flops_per_second = value.per_second(value.flops);
  field("ns_per_item", ns_per_item);
  field("items_per_second", items_per_second);
  field("bytes_per_second", bytes_per_second);
  field("flops_per_second", flops_per_second);
  field("counters", value.counters);
  field("metrics", value.metrics, sparse);
  field("group", value.group, sparse);
  field("variants", value.variants, sparse);
  field("rank", value.rank);
  field("tied_with_best", value.tied_with_best);
  field("finalist", value.finalist);
  field("tradeoff", value.tradeoff, sparse);
  field("pareto", value.pareto);
  field("expectations", value.expectations, sparse);
  field("warnings", value.warnings, sparse);
  field("fault", value.fault);
  field("repeat", value.repeat, sparse);
  field("check_seed", value.check_seed);
  field("items", value.items);
  field("bytes", value.bytes);
  field("flops", value.flops);
  field("concurrency", value.concurrency);
  field("cpu_time_ns", value.cpu_time_ns);
  field("user_time_ns", value.user_time_ns);
  field("system_time_ns", value.system_time_ns);
  field("page_faults", value.page_faults);
  field("context_switches", value.context_switches);
  field("cycles", value.cycles);
  field("instructions", value.instructions);
  field("allocations", value.allocations);
  field("allocated_bytes", value.allocated_bytes);
  field("peak_memory_bytes", value.peak_memory_bytes);
  field("iterations", value.iterations);
  field("dropped_iterations", value.dropped_iterations);
  field("inputs", value.inputs);
  field("layouts", value.layouts);
  field("layout_range_ns", value.layout_range_ns);
  field("output_digest", value.output_digest, sparse);
  field("exit_codes", value.exit_codes, sparse);
  field("pairing", value.pairing);
  field("samples_ns", value.samples_ns, sparse);
  field("latency", value.latency);
  field("profile", value.profile);
  field("settings", value.settings);
  field("position", value.position);
  field("wall_seconds", value.wall_seconds);
  field("measuring_seconds", value.measuring_seconds);
  field("jobs", value.jobs);
  field("machine", value.machine);

  // A file from another program may give only the rates. The amounts are then derived from them.
  auto const amount = [&](std::optional<double> rate) -> std::optional<double> {
    if (!rate || !value.time_ns) return std::nullopt;
    return *rate * value.time_ns->estimate / 1e9 / value.concurrency.value_or(1);
  };
  if (!value.items && items_per_second) value.items = amount(items_per_second);
  if (!value.bytes && bytes_per_second) value.bytes = amount(bytes_per_second);
}

void fields(Comparison& value, auto&& field) {
  field("baseline", value.baseline, required);
  field("candidate", value.candidate, required);
  field("baseline_side", value.baseline_side, sparse);
  field("candidate_side", value.candidate_side, sparse);
  field("paired", value.paired);
  field("ratio", value.ratio);
  field("verdict", value.verdict, required);
  field("threshold", value.threshold);
  field("message", value.message, sparse);
  field("caveats", value.caveats, sparse);
  // These two caveats also have fields of their own, which are all that some files have.
  for (auto const& [name, caveat] :
       {std::pair{"same_files", Caveat::same_files}, {"may_be_layout", Caveat::one_layout}}) {
    bool holds = value.has(caveat);
    field(name, holds, sparse);
    if (holds && !value.has(caveat)) value.caveats.push_back(caveat);
  }
  field("long_run_agrees", value.long_run_agrees, sparse);
  field("could_hide", value.could_hide);
  field("undecided", value.undecided, sparse);
  field("time_undecided", value.time_undecided, sparse);
  field("accepted", value.accepted, sparse);
  field("metrics", value.metrics, sparse);
  field("other_changes", value.other_changes, sparse);
  field("reached_by", value.reached_by, sparse);
  field("causes", value.causes);
}

void fields(LeaderboardRow& value, auto&& field) {
  field("case", value.case_name);
  field("variant", value.variant);
  field("status", value.status);
  field("rank", value.rank);
  field("speedup", value.speedup);
  field("baseline", value.baseline);
  field("worst", value.worst, sparse);
  field("worst_speedup", value.worst_speedup);
  field("instances", value.instances);
  field("declined", value.declined);
  field("message", value.message, sparse);
}

void fields(PluginRecord& value, auto&& field) {
  field("name", value.name, required);
  field("version", value.version);
  field("path", value.path);
  field("build_id", value.build_id);
  field("side", value.side, sparse);
  field("compiler", value.compiler, sparse);
  field("optimised", value.optimised);
  field("libraries", value.libraries);
  field("flags", value.flags, sparse);
}

void fields(Cache& value, auto&& field) {
  field("type", value.type);
  field("level", value.level);
  field("size", value.size);
  field("num_sharing", value.num_sharing);
}

void fields(Revision& value, auto&& field) {
  field("label", value.label, required);
  field("commit", value.commit);
  field("subject", value.subject);
  field("date", value.date);
  field("uncommitted", value.uncommitted, sparse);
  field("no_benchmarks", value.no_benchmarks, sparse);
  field("source_digest", value.source_digest, sparse);
}

void fields(Step& value, auto&& field) {
  field("id", value.id, required);
  field("commit", value.commit, required);
  field("subject", value.subject);
  field("metric", value.metric);
  fields(value.values, field);
  field("ratio", value.ratio);
  field("verdict", value.verdict, required);
  field("commits", value.commits, sparse);
  field("accepted", value.accepted, sparse);
  field("message", value.message, sparse);
  field("reached_by", value.reached_by, sparse);
  field("causes", value.causes);
}

void fields(Slide& value, auto&& field) {
  field("id", value.id, required);
  field("from", value.from, required);
  field("to", value.to, required);
  field("commits", value.commits);
  field("metric", value.metric);
  field("ratio", value.ratio, required);
  field("verdict", value.verdict, required);
  field("message", value.message, sparse);
}

void fields(Probe& value, auto&& field) {
  field("id", value.id, required);
  field("was", value.was, sparse);
  field("from", value.from, required);
  field("to", value.to, required);
  field("attempt", value.attempt, required);
  field("before", value.before, required);
  field("after", value.after, required);
  field("metric", value.metric);
  fields(value.values, field);
  field("ratio", value.ratio);
  field("verdict", value.verdict, required);
  field("threshold", value.threshold);
  field("better", value.better);
  field("message", value.message, sparse);
  field("accepted", value.accepted, sparse);
  field("reached_by", value.reached_by, sparse);
  field("causes", value.causes);
}

void fields(Bisection& value, auto&& field) {
  field("commits", value.commits);
  field("skipped", value.skipped);
  field("probes", value.probes);
}

void fields(Condition& value, auto&& field) {
  field("scope", value.scope, required);
  field("name", value.name, required);
  field("value", value.value);
}

void fields(LinkRecord& value, auto&& field) {
  field("serial", value.serial);
  field("attempt", value.attempt, required);
  field("whole", value.is_whole);
  field("conditions", value.conditions);
  field("filters", value.filters, sparse);
  field("skipped", value.skipped, sparse);
  field("skipped_before", value.skipped_before, sparse);
  field("unchanged", value.unchanged, sparse);
  field("probes", value.probes, sparse);
}

void fields(CurvePoint& value, auto&& field) {
  field("commit", value.commit, required);
  field("ratio", value.ratio, required);
}

void fields(Curve& value, auto&& field) {
  field("id", value.id, required);
  field("metric", value.metric);
  field("points", value.points, required);
}

void fields(Timeline& value, auto&& field) {
  field("commits", value.commits, required);
  field("skipped", value.skipped);
  field("gaps", value.gaps);
  field("processors", value.processors);
}

void fields(Context& value, auto&& field) {
  field("date", value.date);
  field("label", value.label, sparse);
  field("benchdock", value.benchdock);
  field("host", value.host);
  field("cpu", value.cpu);
  field("cpus", value.cpus);
  field("mhz", value.mhz);
  field("caches", value.caches);
  field("memory_bytes", value.memory_bytes);
  field("cpu_quota", value.cpu_quota, sparse);
  field("memory_limit_bytes", value.memory_limit_bytes, sparse);
  field("system", value.system);
  field("governor", value.governor, sparse);
  field("load", value.load);
  field("facts", value.facts, sparse);
  field("plugins", value.plugins);
  field("revisions", value.revisions, sparse);
}

void fields(WrittenAcceptance& value, auto&& field) {
  field("text", value.text, required);
  field("commit", value.commit, sparse);
  field("side", value.side, sparse);
}

void fields(Gate& value, auto&& field) {
  field("outcome", value.outcome);
  field("reasons", value.reasons);
  field("loosened", value.loosened, sparse);
  field("trailers", value.trailers, sparse);
  field("notes", value.notes, sparse);
  field("acceptances", value.acceptances, sparse);
  field("lacks_commits", value.lacks_commits, sparse);
}

void fields(Shard& value, auto&& field) {
  field("index", value.index, required);
  field("count", value.count, required);
}

namespace {

/// The top-level fields of a results file, except for its long lists, which
/// are written one item at a time.
struct Heading {
  Results& of;
};

void fields(Heading& heading, auto&& field) {
  field("complete", heading.of.complete);
  field("mode", heading.of.mode);
  field("gate", heading.of.gate);
  field("plan", heading.of.plan, sparse);
  field("groups", heading.of.groups);
  field("shard", heading.of.shard);
  field("sides", heading.of.sides, sparse);
  field("warnings", heading.of.warnings, sparse);
  field("context", heading.of.context);
  field("machines", heading.of.machines, sparse);
  field("not_benchmarked", heading.of.not_benchmarked);
  field("winners", heading.of.winners, sparse);
  field("single_choices", heading.of.single_choices, sparse);
  field("link", heading.of.link);
  auto const if_followed = heading.of.follows_commits() ? Presence::usual : sparse;
  field("steps", heading.of.steps, if_followed);
  field("slides", heading.of.slides, if_followed);
  field("bisection", heading.of.bisection);
  field("timeline", heading.of.timeline);
}

template <class T>
void append_list(std::string& text, char const* name, std::vector<T> const& items,
                 char const* line_break) {
  ((text += ",") += line_break) += "\"" + std::string(name) + "\":[";
  for (auto const& item : items) {
    ((text += &item == items.data() ? "" : ",") += line_break) += dump(encode(item));
  }
  text += "]";
}

/// Throws DecodeError for an impossible time, ratio, stack or machine index. Also drops the time of
/// each result whose status is not ok.
void require_valid_numbers(Results& results) {
  auto const is_sound = [](std::optional<Interval> const& interval) {
    return !interval || (std::isfinite(interval->estimate) && interval->estimate >= 0);
  };
  std::vector<ProfiledStack> const no_stacks;
  for (auto& result : results.results) {
    if (result.status != Status::ok) result.time_ns.reset();
    if (!is_sound(result.time_ns)) throw DecodeError("the time of " + result.id + " is no time");
    for (auto const& stack : result.profile ? result.profile->stacks : no_stacks) {
      if (stack.frames.empty() ||
          std::ranges::max(stack.frames) >= result.profile->functions.size() ||
          !std::isfinite(stack.time_ns) || stack.time_ns < 0)
        throw DecodeError("the profile of " + result.id + " has an impossible stack");
    }
    if (result.machine && *result.machine >= results.machines.size()) {
      throw DecodeError("the machine of " + result.id + " is not listed");
    }
  }
  for (auto const& comparison : results.comparisons) {
    if (!is_sound(comparison.ratio)) {
      throw DecodeError("the ratio of " + comparison.candidate + " is no ratio");
    }
  }
  for (auto const& curve : results.history) {
    if (curve.points.empty()) throw DecodeError("the history of " + curve.id + " has no points");
  }
  if (results.timeline && results.timeline->commits.empty())
    throw DecodeError("its timeline has no commits");
}

}  // namespace

Results decode_results(Json const& json) {
  Results results;
  Heading heading{results};
  decode(json, heading);
  if (!json.contains("results")) throw DecodeError("\"results\" is missing");
  decode_at(json["results"], results.results, [] { return "results"; });
  if (json.contains("comparisons")) {
    decode_at(json["comparisons"], results.comparisons, [] { return "comparisons"; });
  }
  if (json.contains("leaderboard"))
    decode_at(json["leaderboard"], results.leaderboard, [] { return "leaderboard"; });
  if (json.contains("history"))
    decode_at(json["history"], results.history, [] { return "history"; });
  require_valid_numbers(results);
  return results;
}

std::string write_results(Results const& results, bool one_line) {
  Json head{{"format", results_format}, {"version", results_version}};
  head.update(encode(Heading{const_cast<Results&>(results)}));
  auto text = dump(head);
  text.pop_back();
  append_list(text, "results", results.results, one_line ? "" : "\n");
  append_list(text, "comparisons", results.comparisons, one_line ? "" : "\n");
  if (!results.leaderboard.empty())
    append_list(text, "leaderboard", results.leaderboard, one_line ? "" : "\n");
  if (results.timeline) append_list(text, "history", results.history, one_line ? "" : "\n");
  return text + "}\n";
}

}  // namespace benchdock::host
