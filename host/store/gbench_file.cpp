// Collects the rows of Google Benchmark's JSON into one result for each benchmark.
#include "store/gbench_file.hpp"

#include <gbench_json.hpp>
#include <map>
#include <numeric>

#include "store/gbench_rows.hpp"
#include "store/original_names.hpp"
#include "support/files.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

Context gbench_context(Json const& json) {
  require_json(json.is_object(), "an object", json);
  Context context;
  context.date = member_or(json, "date", context.date);
  context.label = member_or(json, "label", context.label);
  context.host = member_or(json, "host_name", context.host);
  context.cpu = member_or(json, "cpu", context.cpu);
  context.cpus = member_or(json, "num_cpus", context.cpus);
  context.mhz = member_or(json, "mhz_per_cpu", context.mhz);
  return context;
}

/// Returns the name of the program, from a path of any operating system.
std::string program_name(Json const& context) {
  auto const path = member_or<std::string>(context, "executable", "gbench");
  return Path(path.substr(path.find_last_of("/\\") + 1)).stem();
}

double nanoseconds_in(std::string const& unit) {
  if (auto const [factor, base] = scale_of(unit); base == "ns") return factor;
  throw DecodeError("unknown time_unit \"" + unit.substr(0, 80) + "\"");
}

void update_mean(std::optional<double>& mean, double value, std::size_t count) {
  if (std::isfinite(value)) mean = mean.value_or(value) + (value - mean.value_or(value)) / count;
}

class GbenchReader {
 public:
  GbenchReader(std::string program, ThreadedTime threaded_time)
      : threaded_time_(threaded_time), program_(std::move(program)) {}

  void add(Json const& row) {
    require_json(row.is_object() && row.contains("name"), "a row with a name", row);
    bool const is_aggregate = member_or<std::string>(row, "run_type", "") == "aggregate";
    auto const aggregate = member_or<std::string>(row, "aggregate_name", "");
    if (is_aggregate && aggregate == "stddev") return add_deviation(row);
    if (is_aggregate && aggregate != "mean") return;
    auto& result = result_for(row);
    // A "mean" row is used only if the file has no rows for the individual repetitions.
    if (result.status != Status::ok || (is_aggregate && !result.samples_ns.empty())) return;
    if (member_or(row, "error_occurred", false)) {
      result.status = Status::error;
      result.message = member_or<std::string>(row, "error_message", "");
    } else if (member_or(row, "skipped", false)) {
      result.status = Status::skipped;
      result.message = member_or<std::string>(row, "skip_message", "");
    } else {
      add_repetition(row, result, is_aggregate);
    }
  }

  std::vector<Result> finish() {
    for (auto& result : results_) {
      if (result.status == Status::ok) {
        auto const& times = result.samples_ns;
        result.time_ns = {std::accumulate(times.begin(), times.end(), 0.0) / times.size()};
      } else {
        result.samples_ns.clear();
      }
    }
    return std::move(results_);
  }

 private:
  /// Two benchmarks can have the same name, so the row's indices are part of the key.
  using Key = std::tuple<std::string, std::int64_t, std::int64_t>;
  static Key key_of(Json const& row) {
    return {member_or(row, "run_name", member_or<std::string>(row, "name", "")),
            member_or<std::int64_t>(row, "family_index", 0),
            member_or<std::int64_t>(row, "per_family_instance_index", 0)};
  }

  /// Returns the result that a row belongs to, creating it if necessary.
  Result& result_for(Json const& row) {
    auto const [entry, is_new] = indices_.try_emplace(key_of(row));
    // Before 1.5.4 there are no indices, but each benchmark counts its repetitions from 0.
    bool const starts_again = !row.contains("family_index") && row.contains("repetitions") &&
                              member_or<std::int64_t>(row, "repetition_index", 1) == 0;
    if (!is_new && !starts_again) return results_[entry->second];
    entry->second = results_.size();

    auto const& name = std::get<0>(entry->first);
    auto const parts = parse_row_name(name, row);
    auto const params = parts.parameters();
    Result result{.case_name = program_ + "/" + parts.case_name(),
                  .params = {params.begin(), params.end()},
                  .original_name = name,
                  .position = std::ssize(results_)};
    ids_.claim(result);
    if (parts.is_manual()) result.clock = ClockKind::manual;
    if (auto const threads = member_or(row, "threads", parts.threads.value_or(1)); threads > 1) {
      result.concurrency = threads;
      if (threaded_time_ == ThreadedTime::unknown) {
        result.warnings.emplace_back(
            "its file names no release of Google Benchmark, so the time is read as 1.9 writes it; "
            "if "
            "1.8 wrote it, it is too short by the number of threads");
      }
    }
    return results_.emplace_back(std::move(result));
  }

  static double unit_of(Json const& row) {
    return nanoseconds_in(member_or<std::string>(row, "time_unit", "ns"));
  }

  double time_of(Json const& row, Result const& result) const {
    return member_or(row, "real_time", std::nan("")) * unit_of(row) *
           (threaded_time_ == ThreadedTime::divided ? result.concurrency.value_or(1) : 1);
  }

  /// Keeps a "stddev" row for a benchmark of which only the mean is known.
  void add_deviation(Json const& row) {
    auto const found = indices_.find(key_of(row));
    if (found == indices_.end()) return;
    auto& result = results_[found->second];
    RepetitionSummary const summary{member_or<std::int64_t>(row, "repetitions", 0),
                                    time_of(row, result)};
    if (result.samples_ns.size() == 1 && summary.count > 1 && summary.deviation_ns >= 0)
      result.repetitions = summary;
  }

  void add_repetition(Json const& row, Result& result, bool is_aggregate) const {
    double const missing = std::nan("");
    double const threads = result.concurrency.value_or(1);
    double const unit = unit_of(row);
    double const time = time_of(row, result);
    if (!std::isfinite(time) || time < 0) throw DecodeError("real_time is no time");
    // Releases before 1.5, whose rows lack `run_name`, may round a short time to 0.
    if (time == 0 && row.contains("run_name") && result.clock != ClockKind::manual) {
      result.status = Status::error;
      result.message = "it has no time, as when a benchmark leaves its loop early";
      return;
    }
    result.samples_ns.push_back(time);
    auto const count = result.samples_ns.size();
    update_mean(result.cpu_time_ns, member_or(row, "cpu_time", missing) * unit, count);
    // Each rate is multiplied by this time to give an amount per iteration. Reports then show the
    // file's own rates, whichever clock Google Benchmark computed them from.
    double const seconds_each = time / threads / 1e9;
    update_mean(result.items, member_or(row, "items_per_second", missing) * seconds_each, count);
    update_mean(result.bytes, member_or(row, "bytes_per_second", missing) * seconds_each, count);
    if (!is_aggregate) {
      constexpr double most = 1e18;
      auto const sum = result.iterations.value_or(0) + member_or(row, "iterations", 0.0);
      result.iterations = std::llround(sum > 0 ? std::min(sum, most) : 0);
    }
    for (auto const& [key, value] : row.items()) {
      if (detail::is_gbench_field(key) || !(value.is_number() || value.is_null())) continue;
      auto const name = detail::gbench_counter_name(key);
      auto const* const earlier = find_named(result.counters, name);
      auto mean = earlier != nullptr ? std::optional(*earlier) : std::nullopt;
      update_mean(mean, decode_as<double>(value), count);
      set_named(result.counters, name, mean.value_or(missing));
    }
  }

  ThreadedTime threaded_time_;
  std::string program_;
  std::map<Key, std::size_t> indices_;
  UniqueIds ids_;
  std::vector<Result> results_;
};

}  // namespace

Json parse_gbench_json(std::string_view text) {
  // Names and labels are written byte for byte, which may not be as UTF-8.
  return Json::parse(
      Json::parse(dump(Json(detail::strict_gbench_json(text)))).get_ref<std::string const&>());
}

bool is_gbench_document(Json const& json) {
  return json.is_object() && json.contains("benchmarks") && !json.contains("format");
}

Results read_gbench_document(Json json) {
  auto const context = json.value("context", Json::object());
  Results results{.complete = true, .context = gbench_context(context)};
  auto& rows = json["benchmarks"];
  require_json(rows.is_array(), "a list of benchmarks", rows);
  mark_old_aggregates(rows);
  GbenchReader reader(program_name(context), threaded_time_of(context, rows));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    try {
      reader.add(rows[i]);
    } catch (DecodeError& error) {
      error.prepend("benchmarks[" + std::to_string(i) + "]");
      throw;
    }
  }
  results.results = reader.finish();
  return results;
}

bool is_imported(Results const& run) {
  return run.plan.empty() &&
         std::ranges::none_of(run.results, &std::string::empty, &Result::original_name);
}

}  // namespace benchdock::host
