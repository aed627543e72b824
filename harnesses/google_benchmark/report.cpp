// Reads the JSON that a Google Benchmark program has written so far.
#include <cmath>
#include <gbench_json.hpp>
#include <gbench_name.hpp>
#include <sstream>

#include "steps.hpp"

namespace google_benchmark {
namespace {

using nlohmann::json;

/// Returns the report up to its last whole row, as valid JSON, or null if it has no context yet.
json parse_so_far(std::string_view report) {
  constexpr std::string_view rows_start = "\"benchmarks\": [";
  constexpr std::string_view row_end = "\n    }";
  auto const start = report.find(rows_start);
  if (start == std::string_view::npos) return {};
  auto const last = report.rfind(row_end);
  bool const has_rows = last != std::string_view::npos && last > start;
  auto const text = benchdock::detail::strict_gbench_json(
      report.substr(0, has_rows ? last + row_end.size() : start + rows_start.size()));
  // Names and labels are written as they are, which may not be as UTF-8.
  auto const quoted = json(text + "]}").dump(-1, ' ', false, json::error_handler_t::replace);
  return json::parse(json::parse(quoted).get<std::string>());
}

/// How a release reports a benchmark with several threads.
struct ThreadRules {
  bool gives_latency;      // from 1.9.0 on; before, the time is divided by the number of threads
  bool gives_total_rates;  // from 1.9.5 on, rates are over one thread's time, not all threads'
};

/// The version in a report is the last resort, as a vendored copy writes its parent project's.
ThreadRules thread_rules(json const& context, Note const& note) {
  std::array<int, 3> version{};
  auto const written = context.value("library_version", "");
  std::istringstream text(written.starts_with('v') ? written : "v" + written);  // Bazel has no v.
  for (auto& number : version) text.ignore() >> number;
  auto const holds = [](Known known, bool by_version) {
    return known == Known::unknown ? by_version : known == Known::yes;
  };
  return {note.has_dry_run ||
              (note.has_suffixes && holds(note.is_from_1_9_0, version == std::array{1, 9, 0})),
          note.has_dry_run && holds(note.is_from_1_9_5, version >= std::array{1, 9, 5})};
}

double nanoseconds_in(json const& row, char const* field) {
  static std::map<std::string, double> const units{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  return row.at(field).get<double>() * units.at(row.value("time_unit", "ns"));
}

benchdock::harness::Sample sample_of(json const& row, benchdock::detail::GbenchName const& name,
                                     ThreadRules rules) {
  // The name may only have an argument that is called `threads`.
  auto const threads = row.value("threads", 1.0);
  auto const real_ns = nanoseconds_in(row, "real_time");
  auto const cpu_ns = nanoseconds_in(row, "cpu_time");
  benchdock::harness::Sample sample{.iterations = row.at("iterations").get<double>() / threads,
                                    .time_ns = real_ns * (rules.gives_latency ? 1 : threads),
                                    .cpu_ns = cpu_ns,
                                    .clock = name.is_manual() ? BD_CLOCK_MANUAL : BD_CLOCK_WALL,
                                    .threads = std::llround(threads)};
  bool const by_cpu = name.clock.empty() || name.clock == "/process_time";
  auto const seconds = (by_cpu ? cpu_ns : real_ns) / 1e9 / (rules.gives_total_rates ? threads : 1);
  for (auto const& [key, value] : row.items()) {
    if (!value.is_number()) continue;
    if (key == "items_per_second") {
      sample.items = value.get<double>() * seconds;
    } else if (key == "bytes_per_second") {
      sample.bytes = value.get<double>() * seconds;
    } else if (!benchdock::detail::is_gbench_field(key)) {
      sample.counters[benchdock::detail::gbench_counter_name(key)] = value;
    }
  }
  return sample;
}

/// The rows of one benchmark: its repetitions, and then their aggregates.
struct Rows {
  std::vector<json const*> repetitions;
  json const* mean = nullptr;
};

/// Returns the rows of each benchmark that has that name, in order.
std::vector<Rows> rows_named(json const& all, std::string const& name) {
  std::vector<Rows> found;
  for (auto const& row : all) {
    if (row.value("run_name", "") != name) continue;
    if (row.value("run_type", "") == "iteration") {
      if (found.empty() || row.value("repetition_index", 0) == 0) found.emplace_back();
      found.back().repetitions.push_back(&row);
    } else if (row.value("aggregate_name", "") == "mean") {
      if (found.empty() || found.back().mean != nullptr) found.emplace_back();
      found.back().mean = &row;
    }
  }
  return found;
}

/// Passes on what the rows tell. Returns false if some are still to come.
bool report_benchmark(benchdock::harness::Program program, bd_run const& run, std::int64_t index,
                      Rows const& rows, ThreadRules rules) {
  for (auto const* const row : rows.repetitions) {
    if (row->value("error_occurred", false)) {
      program.finish(index, BD_ERROR, row->value("error_message", ""));
      return true;
    }
    if (row->value("skipped", false)) {
      program.finish(index, BD_SKIPPED, row->value("skip_message", ""));
      return true;
    }
  }
  auto const name = benchdock::detail::parse_gbench_name(run.benchmarks[index]->name);
  for (auto const* const row : rows.repetitions) {
    if (name.is_manual() || row->at("real_time") != 0) continue;
    program.finish(index, BD_ERROR, "it has no time, as when a benchmark leaves its loop early");
    return true;
  }
  // In old releases the field is 0 unless the benchmark sets it.
  auto const own = rows.repetitions.empty() ? 0 : rows.repetitions[0]->value("repetitions", 0);
  if (rows.mean == nullptr && std::ssize(rows.repetitions) < (own > 0 ? own : run.repetitions))
    return false;
  for (auto const* const row : rows.repetitions)
    program.add_sample(index, sample_of(*row, name, rules));
  if (rows.repetitions.empty()) {
    // With ReportAggregatesOnly, `iterations` is the number of repetitions.
    auto sample = sample_of(*rows.mean, name, rules);
    auto const each = run.iterations > 0
                          ? static_cast<double>(run.iterations)
                          : std::floor(run.seconds * 1e9 / std::max(sample.time_ns, 1.0));
    sample.iterations = rows.mean->at("iterations").get<double>() * std::max(1.0, each);
    program.add_sample(index, sample);
  }
  program.finish(index);
  return true;
}

}  // namespace

void read_report(benchdock::harness::Program program, bd_run const& run, std::string_view report) {
  if (!report.empty() && !report.starts_with('{')) {
    throw benchdock::Error(BD_ERROR,
                           "its main gives the library a file reporter that does not write JSON, "
                           "which is not supported");
  }
  auto const document = parse_so_far(report);
  if (document.is_null()) return;
  for (std::int64_t index = 0; std::cmp_less(index, run.count); ++index) {
    program.reach(index);
    auto const note = note_of(*run.benchmarks[index]);
    auto const name = json::parse(
        json(run.benchmarks[index]->name).dump(-1, ' ', false, json::error_handler_t::replace));
    auto const found = rows_named(document.at("benchmarks"), name);
    if (std::ssize(found) <= note.namesakes ||
        !report_benchmark(program, run, index, found[note.namesakes],
                          thread_rules(document.at("context"), note)))
      return;
  }
}

}  // namespace google_benchmark
