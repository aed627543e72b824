// Lists and runs single benchmarks through libbenchmark.
//
// libbenchmark selects benchmarks only by name, but names can repeat, and plugins that share the
// library share its registry. So the bridge marks a family by setting its repetition count, which
// appears in its names as "/repeats:N". While families are listed, each has a distinct count.
// Afterwards only the family being run has the count 1, and the filter matches "/repeats:1".
#include "library.hpp"

#include <cstdio>
#include <limits>
#include <sstream>

namespace benchdock::gbench {
namespace {

constexpr int resting_mark = 1'000'000;
constexpr int first_mark = resting_mark + 1;

using Run = benchmark::BenchmarkReporter::Run;

struct Collector : benchmark::BenchmarkReporter {
  Collector() {
    SetOutputStream(&printed);
    SetErrorStream(&printed);
  }
  bool ReportContext(Context const& /*context*/) override { return true; }
  void ReportRuns(std::vector<Run> const& reported) override {
    if (!run && !reported.empty()) run = reported.front();
  }

  std::ostringstream printed;
  std::optional<Run> run;
};

/// Has libbenchmark list or run the benchmarks that match `filter`. The flags also override any
/// output file or warm-up that `main` or the environment asked for.
void ask_library(Collector& collector, std::string const& filter, bool only_list) {
  static std::string program = "benchdock";  // libbenchmark keeps the pointer.
  std::vector<std::string> flags{
      "--benchmark_filter=" + filter,
      std::string("--benchmark_list_tests=") + (only_list ? "true" : "false"),
      "--benchmark_out=", "--benchmark_min_warmup_time=0"};
  std::vector<char*> argv{program.data()};
  for (auto& flag : flags) argv.push_back(flag.data());
  int argc = static_cast<int>(argv.size());
  argv.push_back(nullptr);
  benchmark::Initialize(&argc, argv.data());
  run_specified(collector);
}

std::vector<std::string> all_names() {
  Collector collector;
  ask_library(collector, "^", true);  // The filter "." would take quadratic time.
  std::vector<std::string> names;
  std::istringstream lines(collector.printed.str());
  for (std::string line; std::getline(lines, line);) names.push_back(line);
  return names;
}

std::string filter_for(detail::GbenchName const& name) {
  auto const filter = "^" + detail::gbench_pattern(name.head());
  auto const threads = name.threads.value_or(1);
  return filter + "/iterations:[0-9]+/repeats:1" + name.clock +
         "(/threads:" + std::to_string(threads) + (threads == 1 ? ")?$" : ")$");
}

std::optional<Run> run_marked(Family& family, std::string const& filter, std::int64_t iterations) {
  struct Rest {
    Family& family;
    ~Rest() { family.Repetitions(resting_mark); }
  } const rest{family};
  family.Repetitions(1)->Iterations(iterations);
  Collector collector;
  ask_library(collector, filter, false);
  return collector.run;
}

/// How this release of libbenchmark treats the times of several threads. Releases differ in whether
/// they use the sum or the mean, both in the reported time and in rates. ask_for_thread_rules finds
/// out by running two threads that each report one second.
struct ThreadRules {
  bool sums_time;
  bool rates_use_mean;
};

ThreadRules ask_for_thread_rules() {
  auto* const probe = benchmark::RegisterBenchmark(
      "benchdock_probe", +[](benchmark::State& state) {
        while (state.KeepRunning()) state.SetIterationTime(1);
        state.SetItemsProcessed(1);
      });
  probe->Threads(2)->UseManualTime();
  auto const run = run_marked(*probe, "^benchdock_probe/.*/repeats:1/", 1).value();
  double const time = run.real_accumulated_time;
  return {time > 1.5, run.counters.at("items_per_second") * time > 3};
}

/// Reads whether a run was skipped or failed. This overload is for libbenchmark 1.8 and later, and
/// the next is for older releases.
template <class AnyRun>
auto outcome_of(AnyRun const& run, int /*preferred*/) -> decltype(run.skip_message, Outcome()) {
  using Status = Outcome::Status;
  return {run.skipped == 0   ? Status::ran
          : run.skipped == 1 ? Status::skipped
                             : Status::failed,
          run.skip_message};
}

template <class AnyRun>
Outcome outcome_of(AnyRun const& run, ...) {
  return {run.error_occurred ? Outcome::Status::failed : Outcome::Status::ran, run.error_message};
}

}  // namespace

std::vector<Listed> list_benchmarks() {
  auto const& all = families();
  auto const originals = all_names();
  for (std::size_t i = 0; i < all.size(); ++i)
    all[i]->Repetitions(first_mark + static_cast<int>(i));
  auto const marked = all_names();
  std::vector<Family*> owners(originals.size());
  for (std::size_t i = 0; i < originals.size(); ++i) {
    auto const name = detail::parse_gbench_name(marked.at(i));
    auto const mark = name.repeats.value_or(0);
    if (mark < resting_mark) {
      std::fprintf(stderr, "left out, as it was registered outside the plugin: %s\n",
                   originals[i].c_str());
    }
    if (mark < first_mark) continue;
    owners[i] = all.at(mark - first_mark);
    // libbenchmark forbids a fixed iteration count together with MinTime or MinWarmUpTime. MinTime
    // cannot be set to 0, but the smallest positive double passes libbenchmark's check for 0.
    if (name.has_time_limit)
      owners[i]->MinTime(std::numeric_limits<double>::min())->MinWarmUpTime(0);
  }

  // With a count of iterations, a name shows where its arguments end, whatever they are called.
  for (auto* const family : all) family->Repetitions(resting_mark);
  for (auto* const family : owners) {
    if (family != nullptr) family->Iterations(1);
  }
  auto const counted = all_names();
  std::vector<Listed> listed;
  for (std::size_t i = 0; i < originals.size(); ++i) {
    if (owners[i] == nullptr) continue;
    auto const head_size = counted.at(i).rfind("/iterations:1/repeats:");
    listed.push_back({owners[i], originals[i], detail::parse_gbench_name(originals[i], head_size)});
  }
  return listed;
}

Outcome run_benchmark(Listed const& benchmark, std::int64_t iterations) {
  open_loops = 0;
  auto const run = run_marked(*benchmark.family, filter_for(benchmark.name), iterations);
  if (!run) return {};
  auto outcome = outcome_of(*run, 0);
  if (outcome.status != Outcome::Status::ran) return outcome;
  // A release build of libbenchmark before 1.9 does not check this, and reports no time.
  if (open_loops > 0 || run->iterations < iterations * run->threads) {
    return {Outcome::Status::failed,
            "it left its loop early: fewer iterations were done than were asked for"};
  }

  ThreadRules rules{true, false};
  if (run->threads > 1) {
    static auto const learned = ask_for_thread_rules();
    rules = learned;
  }
  // The count is summed over all threads. It can exceed the request if the function runs in
  // batches.
  auto const done = static_cast<double>(run->iterations);
  auto const threads = static_cast<double>(run->threads);
  outcome.nanoseconds = 1e9 * run->real_accumulated_time * (rules.sums_time ? 1 : threads) / done;

  bool const by_cpu = benchmark.name.clock.empty() || benchmark.name.clock == "/process_time";
  double const rate_seconds = (by_cpu ? run->cpu_accumulated_time : run->real_accumulated_time) /
                              (rules.rates_use_mean ? threads : 1);
  for (auto const& [name, counter] : run->counters) {
    bool const is_rate = counter.flags == benchmark::Counter::kIsRate;
    if (is_rate && name == "items_per_second") {
      outcome.items = counter.value * rate_seconds / done;
    } else if (is_rate && name == "bytes_per_second") {
      outcome.bytes = counter.value * rate_seconds / done;
    } else {
      outcome.counters[name] = counter.value;
    }
  }
  return outcome;
}

}  // namespace benchdock::gbench
