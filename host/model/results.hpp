// What a run found: the contents of a results file. docs/results.md describes each field.
#pragma once

#include <optional>

#include "model/shard.hpp"
#include "model/status.hpp"
#include "model/verdict.hpp"
#include "support/scalar.hpp"

namespace benchdock::host {

/// What is known of a worker that crashed or was killed.
struct Fault {
  std::string phase;
  std::string output;  // the end of what the plugin printed
  std::vector<std::string> backtrace;
};

struct Expectation {
  std::string name;  // min_speedup or max_time
  bool met = false;
  std::string message;
};

struct Result {
  std::string id;
  std::string case_name;
  Params params;
  std::string side;           // in compare
  std::string original_name;  // under Google Benchmark
  Status status = Status::ok;
  std::string message;
  std::vector<std::string> warnings;
  std::optional<Fault> fault;
  std::string repeat;  // for a failure: the command that runs it under a debugger

  // All of these are for one iteration.
  ClockKind clock = ClockKind::wall;
  std::optional<Interval> time_ns;
  std::vector<double> samples_ns;  // each worker's mean
  std::optional<double> items;
  std::optional<double> bytes;
  std::optional<double> cpu_time_ns;
  std::optional<double> page_faults;
  std::optional<double> context_switches;
  std::optional<double> cycles;
  std::optional<double> instructions;
  std::optional<double> allocations;
  std::optional<double> allocated_bytes;

  std::optional<std::int64_t> concurrency;  // threads that each ran the body: time is a latency
  std::optional<std::int64_t> iterations;   // timed, in all workers
  std::optional<std::int64_t> dropped_iterations;
  std::optional<std::int64_t> peak_memory_bytes;
  Named<double> counters;

  std::string group;     // where variants are ranked: the id without the ranked parameter
  std::string variants;  // that parameter's name
  std::optional<std::int64_t> rank;
  std::optional<bool> tied_with_best;
  std::vector<Expectation> expectations;

  Named<std::string> settings;         // those that are not at their defaults, as a flag takes them
  std::int64_t position = 0;           // of the instances that ran together, in the whole plan
  double wall_seconds = 0;             // its share of the run
  double measuring_seconds = 0;        // the part of that spent in timed slices
  std::optional<std::size_t> machine;  // where there are several: an index into Results::machines

  /// A rate from `items` or `bytes`, over all threads.
  std::optional<double> per_second(std::optional<double> amount) const {
    if (!amount || !time_ns || time_ns->estimate <= 0) return std::nullopt;
    return *amount * concurrency.value_or(1) * 1e9 / time_ns->estimate;
  }

  std::optional<double> ns_per_item() const {
    auto const rate = per_second(items);
    return rate && *rate > 0 ? std::optional(1e9 / *rate) : std::nullopt;
  }
};

/// Where one side lacks the instance, its id is the other's.
struct Comparison {
  std::string baseline;
  std::string candidate;
  std::string baseline_side;
  std::string candidate_side;
  bool paired = true;
  std::optional<Interval> ratio;
  Verdict verdict = Verdict::unsure;
  double threshold = 0;
  std::string message;  // why there is no ratio, or what would settle it
};

struct LibraryRecord {
  std::string path;
  std::string build_id;
};

struct PluginRecord {
  std::string name;
  std::string version;
  std::string path;
  std::string build_id;
  std::string side;
  std::string compiler;
  bool optimised = true;
  std::vector<LibraryRecord> libraries;
};

struct Cache {
  std::string type;
  std::int64_t level = 0;
  std::int64_t size = 0;
  std::int64_t num_sharing = 0;
};

/// The machine, and what ran on it.
struct Context {
  std::string date;  // ISO 8601, in UTC
  std::string label;
  std::string benchdock;  // its version
  std::string host;
  std::string cpu;
  std::int64_t cpus = 0;
  double mhz = 0;
  std::vector<Cache> caches;
  std::int64_t memory_bytes = 0;
  std::string system;
  std::string governor;
  double load = 0;
  Params facts;  // from plugins, such as gpu.name
  std::vector<PluginRecord> plugins;
};

enum class Mode { run, check, compare };
constexpr auto names(Mode /*tag*/) { return std::array{"run", "check", "compare"}; }

/// What a whole run comes to. `failed` means that an instance failed; `regressed`, that a verdict
/// or an expectation fails the gate.
enum class RunOutcome { passed, failed, regressed };

struct Results {
  bool complete = false;
  Mode mode = Mode::run;
  std::string plan;         // a digest of the whole plan, before it is cut into shards
  std::int64_t groups = 0;  // the positions in that plan
  std::optional<Shard> shard;
  std::vector<std::string> sides;  // in compare; the first is the baseline
  Context context;
  std::vector<Context> machines;  // after a merge, or a comparison of saved results
  std::vector<std::string> warnings;
  std::vector<Result> results;
  std::vector<Comparison> comparisons;
};

}  // namespace benchdock::host
