// The contents of a results file, as plain structs. docs/reference/results.md describes each field.
#pragma once

#include <algorithm>
#include <optional>

#include "model/description.hpp"
#include "model/gate.hpp"
#include "model/history.hpp"
#include "model/latency.hpp"
#include "model/leaderboard.hpp"
#include "model/link.hpp"
#include "model/metric.hpp"
#include "model/profile.hpp"
#include "model/shard.hpp"
#include "model/status.hpp"
#include "model/verdict.hpp"
#include "model/winners.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

/// The details of a worker failure, in which a worker crashed or was killed.
struct Fault {
  std::string phase;
  std::string output;  // the end of what the plugin printed
  std::vector<std::string> backtrace;
};

/// The outcome of one check from a manifest's `expect`.
struct Expectation {
  std::string name;  // min_speedup, max_time, or the name of a metric
  bool met = false;
  std::string message;
};

/// What an imported file tells of its repetitions if it has only their aggregates.
struct RepetitionSummary {
  std::int64_t count = 0;
  double deviation_ns = 0;
};

struct TimeRange {
  double low = 0;
  double high = 0;
};

/// How a program shared the machine with the others of its group.
enum class Pairing { interleaved, whole_turns };
constexpr auto names(Pairing /*tag*/) { return std::array{"interleaved", "whole_turns"}; }

/// The value of `variants` in a group that ranks separate cases.
inline constexpr char const* ranked_cases = "(case)";

/// The counters that say what the machine could do at best, in the place of an instance.
inline constexpr char const* peak_bytes_counter = "peak_bytes_per_second";
inline constexpr char const* peak_flops_counter = "peak_flops_per_second";

/// All that a run found out about one instance on one side.
struct Result {
  std::string id;
  std::string case_name;
  Params params;
  Params defines;             // those of its implementation's configuration
  std::string side;           // the side's label; set only by `compare`
  std::string original_name;  // the name that its own library gives it, such as Google Benchmark
  Status status = Status::ok;
  std::string message;
  std::vector<std::string> warnings;
  std::optional<Fault> fault;
  std::optional<std::int64_t> check_seed;  // set for an implementation of an op
  std::string repeat;  // for a failed instance, the command that reruns it under a debugger

  // The measurements in this block are for one iteration.
  ClockKind clock = ClockKind::wall;
  std::optional<Interval> time_ns;
  std::vector<double> samples_ns;                // each worker's mean
  std::optional<RepetitionSummary> repetitions;  // not saved; it only serves to make `time_ns`
  std::optional<double> items;
  std::optional<double> bytes;
  std::optional<double> flops;
  std::optional<double> cpu_time_ns;
  std::optional<double> user_time_ns;  // this and the next are set only for commands
  std::optional<double> system_time_ns;
  std::optional<double> page_faults;
  std::optional<double> context_switches;
  std::optional<double> cycles;
  std::optional<double> instructions;
  std::optional<double> allocations;
  std::optional<double> allocated_bytes;

  /// The number of threads that each ran the body; if set, `time_ns` is a latency.
  std::optional<std::int64_t> concurrency;
  std::optional<std::int64_t> iterations;  // the timed iterations, summed over all workers
  std::optional<std::int64_t> dropped_iterations;
  std::optional<std::int64_t> inputs;  // set if the timed calls of an op went through several
  std::optional<std::int64_t> peak_memory_bytes;
  Named<double> counters;
  Named<MetricValue> metrics;                // without time; see metrics_of
  std::optional<std::int64_t> layouts;       // the number of code layouts that it was measured over
  std::optional<TimeRange> layout_range_ns;  // set if the time depends on the layout by over 5%

  std::string output_digest;       // set only for commands that must keep their output
  Named<std::int64_t> exit_codes;  // the runs with each code, for a command that may fail
  std::optional<Pairing> pairing;  // set only for programs

  std::optional<Profile> profile;
  std::optional<Latency> latency;

  std::string group;     // if variants are ranked, the id without the ranked parameters
  std::string variants;  // the ranked parameters' names; see model/variants.hpp
  std::optional<std::int64_t> rank;
  std::optional<bool> tied_with_best;
  /// It is set by `tune`. Only a finalist has been audited, and has a rank.
  std::optional<bool> finalist;
  std::vector<std::string> tradeoff;  // the metrics by which it may be on the front
  std::optional<bool> pareto;
  std::vector<Expectation> expectations;

  Named<std::string> settings;       // the settings that differ from their defaults, as flag values
  std::int64_t position = 0;         // the index of the instance's group in the whole plan
  double wall_seconds = 0;           // the instance's share of the run's duration
  double measuring_seconds = 0;      // the part of `wall_seconds` spent in timed slices
  std::optional<std::int64_t> jobs;  // set if this many groups were being measured at once
  std::optional<std::size_t> machine;  // an index into Results::machines, if that list is in use

  /// Converts an amount per iteration, such as `items` or `bytes`, to a rate over all threads.
  std::optional<double> per_second(std::optional<double> amount) const {
    if (!amount || !time_ns || time_ns->estimate <= 0) return std::nullopt;
    return *amount * concurrency.value_or(1) * 1e9 / time_ns->estimate;
  }

  /// Returns its rate of an amount as a share of the peak in that counter.
  std::optional<double> share_of(char const* peak_counter, std::optional<double> amount) const {
    auto const* const peak = find_named(counters, peak_counter);
    auto const rate = per_second(amount);
    return peak != nullptr && *peak > 0 && rate ? std::optional(*rate / *peak) : std::nullopt;
  }

  /// Returns its share of the limit that it is nearest to.
  std::optional<double> share_of_limit() const {
    return std::max(share_of(peak_flops_counter, flops), share_of(peak_bytes_counter, bytes));
  }

  std::optional<double> ns_per_item() const {
    auto const rate = per_second(items);
    return rate && *rate > 0 ? std::optional(1e9 / *rate) : std::nullopt;
  }
};

/// Returns the case under which the result is shown: its own, or the first of those ranked with it.
inline std::string shown_case(Result const& result) {
  if (result.variants != ranked_cases) return result.case_name;
  return result.group.substr(0, result.group.find_first_of("/@", result.group.find('/') + 1));
}

/// Returns the name of a case among those ranked with it. It keeps the name of its plugin unless
/// that is the first case's.
inline std::string ranked_name(Result const& result) {
  auto const plugin = result.group.substr(0, result.group.find('/') + 1);
  return result.case_name.substr(result.case_name.starts_with(plugin) ? plugin.size() : 0);
}

/// Compares two results, which `baseline` and `candidate` name by id. If one side lacks the
/// instance, both fields hold the id that the other side has.
struct Comparison {
  std::string baseline;
  std::string candidate;
  std::string baseline_side;
  std::string candidate_side;
  bool paired = true;
  std::optional<Interval> ratio;
  Verdict verdict = Verdict::unsure;
  double threshold = 0;
  std::string message;  // why there is no ratio, or what would settle an unsure verdict
  std::vector<Caveat> caveats;
  bool long_run_agrees = false;  // so no rare cost differs between the two

  /// For an `unsure` verdict in a gate or under a budget: the largest slowdown within the interval.
  std::optional<double> could_hide;
  bool undecided = false;       // it or a metric leaves more open than `max_hidden` allows
  bool time_undecided = false;  // set only beside a metric that is undecided too
  std::string accepted;         // why the gate lets it through, although it would not otherwise

  Named<MetricComparison> metrics;  // those that are declared; the fields above are for time
  Named<MetricChange> other_changes;

  std::vector<Change> reached_by;            // what a trace saw the instance use
  std::optional<std::vector<Cause>> causes;  // set if both sides were profiled

  /// Returns the gravest of the verdicts on time and on the other metrics. A metric that is the
  /// same does not count.
  Verdict worst_verdict() const {
    auto worst = verdict;
    for (auto const& [name, metric] : metrics)
      worst = metric.verdict == Verdict::same ? worst : std::min(worst, metric.verdict);
    return worst;
  }

  bool has_change() const {
    return is_change(verdict) || std::ranges::any_of(metrics, [](auto const& metric) {
             return is_change(metric.second.verdict);
           });
  }

  bool has(Caveat caveat) const { return std::ranges::count(caveats, caveat) > 0; }
  /// Returns whether this comparison tells anything about the speed of the two sides.
  bool is_compared() const {
    return (ratio || verdict == Verdict::unchanged) && !has(Caveat::same_files);
  }
};

/// Identifies the build of a plugin that a run used.
struct PluginRecord {
  std::string name;
  std::string version;
  std::string path;
  std::string build_id;
  std::string side;
  std::string compiler;
  bool optimised = true;
  std::vector<LoadedFile> libraries;
  std::vector<std::string> flags;  // for a source that benchdock has compiled
};

/// One of the CPU's caches.
struct Cache {
  std::string type;
  std::int64_t level = 0;
  std::int64_t size = 0;
  std::int64_t num_sharing = 0;
};

/// Describes the machine of a run, and the plugins that the run used.
struct Context {
  std::string date;  // ISO 8601, in UTC
  std::string label;
  std::string benchdock;  // benchdock's version
  std::string host;
  std::string cpu;
  std::int64_t cpus = 0;
  double mhz = 0;
  std::vector<Cache> caches;
  std::int64_t memory_bytes = 0;
  std::optional<double> cpu_quota;  // this and the next are a container's limits
  std::optional<std::int64_t> memory_limit_bytes;
  std::string system;
  std::string governor;
  double load = 0;
  Params facts;  // details that plugins report, such as gpu.name
  std::vector<PluginRecord> plugins;
  std::vector<Revision> revisions;
};

enum class Mode { run, check, compare };
constexpr auto names(Mode /*tag*/) { return std::array{"run", "check", "compare"}; }

/// The outcome of a whole run. `failed` means that an instance failed, or that nothing was
/// compared. `regressed` means that a verdict or an expectation fails the gate. `undecided`
/// means that neither holds, but that a comparison could hide too much.
enum class RunOutcome { passed, failed, regressed, undecided };

struct Results {
  bool complete = false;
  Mode mode = Mode::run;
  std::string plan;         // a digest of the whole plan, before it is cut into shards
  std::int64_t groups = 0;  // the number of groups in the whole plan
  std::optional<Shard> shard;
  /// The labels of the sides in `compare`; the first is the baseline.
  std::vector<std::string> sides;
  Context context;
  std::vector<Context> machines;  // filled by a merge, or by a comparison of saved results
  std::vector<std::string> warnings;
  std::vector<Result> results;
  std::vector<Comparison> comparisons;
  std::vector<LeaderboardRow> leaderboard;  // follows from the two lists above
  std::vector<Winner> winners;              // so do these two, after `tune`
  std::vector<SingleChoice> single_choices;

  /// The project's changed functions that no instance ran, in order. It is set if all were traced.
  std::optional<std::vector<Change>> not_benchmarked;

  /// It is set for a comparison, and for a run that has expectations.
  std::optional<Gate> gate;

  std::optional<LinkRecord> link;  // set for a file in the store of a history

  // After `bisect`, the fields above compare its two ends. After `history`, they are empty.
  std::optional<Bisection> bisection;
  std::optional<Timeline> timeline;
  std::vector<Curve> history;  // what has moved most comes first
  std::vector<Step> steps;
  std::vector<Slide> slides;

  bool is_tuned() const {
    return std::ranges::any_of(results, [](Result const& of) { return of.finalist.has_value(); });
  }

  /// Returns whether these results tell of steps and slides, and so have no gate.
  bool follows_commits() const { return bisection || timeline; }
};

}  // namespace benchdock::host
