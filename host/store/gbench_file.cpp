// Collects the rows of Google Benchmark's JSON into one result for each benchmark.
#include "store/gbench_file.hpp"

#include <benchdock/detail/gbench_name.hpp>
#include <map>
#include <numeric>
#include <set>

#include "model/gbench_fields.hpp"
#include "support/files.hpp"

namespace benchdock::host {
namespace {

template <class T>
T member_or(Json const& object, char const* name, T value) {
  auto const found = object.find(name);
  if (found != object.end()) decode_at(*found, value, [&] { return name; });
  return value;
}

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

/// Returns whether the file comes from a Google Benchmark before 1.9, which divides a threaded
/// benchmark's time by its thread count. Files state their version only since 1.8.4, so a file
/// without a version counts as old.
bool divides_by_threads(Json const& context) {
  auto const version = member_or<std::string>(context, "library_version", "v1.8.");
  return version.starts_with("v1.8.") || version.starts_with("1.8.");
}

double nanoseconds_in(std::string const& unit) {
  Named<double> const units{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}};
  if (auto const* const found = find_named(units, unit)) return *found;
  throw DecodeError("unknown time_unit \"" + unit.substr(0, 80) + "\"");
}

void update_mean(std::optional<double>& mean, double value, std::size_t count) {
  if (std::isfinite(value)) mean = mean.value_or(value) + (value - mean.value_or(value)) / count;
}

class GbenchReader {
 public:
  explicit GbenchReader(Json const& context)
      : divides_(divides_by_threads(context)),
        program_(Path(member_or<std::string>(context, "executable", "gbench")).stem()) {}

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
  /// Two benchmarks can have the same name, so the row's family_index is part of the key.
  static std::pair<std::string, std::int64_t> key_of(Json const& row) {
    return {member_or(row, "run_name", member_or<std::string>(row, "name", "")),
            member_or<std::int64_t>(row, "family_index", 0)};
  }

  /// Returns the result that a row belongs to, creating it if necessary.
  Result& result_for(Json const& row) {
    auto const [entry, is_new] = indices_.try_emplace(key_of(row), results_.size());
    auto const& name = entry->first.first;
    if (!is_new) return results_[entry->second];

    auto const parts = detail::parse_gbench_name(name);
    Result result{.original_name = name, .position = std::ssize(results_)};
    std::string rest;
    for (auto const& [parameter, value] : parts.parameters()) {
      result.params.emplace_back(parameter, value);
      rest += "/" + parameter + ":" + std::to_string(value);
    }
    auto const wanted = program_ + "/" + parts.case_name();
    result.case_name = wanted;
    for (int copy = 2; !ids_.insert(result.case_name + rest).second; ++copy) {
      result.case_name = wanted + "_" + std::to_string(copy);
    }
    result.id = result.case_name + rest;
    if (parts.is_manual()) result.clock = ClockKind::manual;
    if (auto const threads = member_or<std::int64_t>(row, "threads", 1); threads > 1) {
      result.concurrency = threads;
    }
    return results_.emplace_back(std::move(result));
  }

  static double unit_of(Json const& row) {
    return nanoseconds_in(member_or<std::string>(row, "time_unit", "ns"));
  }

  double time_of(Json const& row, Result const& result) const {
    return member_or(row, "real_time", std::nan("")) * unit_of(row) *
           (divides_ ? result.concurrency.value_or(1) : 1);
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
    result.samples_ns.push_back(time);
    auto const count = result.samples_ns.size();
    update_mean(result.cpu_time_ns, member_or(row, "cpu_time", missing) * unit, count);
    // Each rate is multiplied by this time to give an amount per iteration. Reports then show the
    // file's own rates, whichever clock Google Benchmark computed them from.
    double const seconds_each = time / threads / 1e9;
    update_mean(result.items, member_or(row, "items_per_second", missing) * seconds_each, count);
    update_mean(result.bytes, member_or(row, "bytes_per_second", missing) * seconds_each, count);
    if (!is_aggregate) {
      result.iterations =
          result.iterations.value_or(0) + member_or<std::int64_t>(row, "iterations", 0);
    }
    for (auto const& [name, value] : row.items()) {
      if (is_gbench_field(name) || !(value.is_number() || value.is_null())) continue;
      auto const* const earlier = find_named(result.counters, name);
      auto mean = earlier != nullptr ? std::optional(*earlier) : std::nullopt;
      update_mean(mean, decode_as<double>(value), count);
      set_named(result.counters, name, mean.value_or(missing));
    }
  }

  bool divides_;
  std::string program_;
  std::map<std::pair<std::string, std::int64_t>, std::size_t> indices_;
  std::set<std::string> ids_;
  std::vector<Result> results_;
};

}  // namespace

std::string replace_non_finite_literals(std::string_view text) {
  constexpr std::array<std::string_view, 4> words{"NaN", "-NaN", "Infinity", "-Infinity"};
  std::string strict;
  bool in_text = false;
  while (!text.empty()) {
    auto const starts = [&](std::string_view word) { return text.starts_with(word); };
    auto const word = in_text ? words.end() : std::ranges::find_if(words, starts);
    std::size_t const length = word != words.end() ? word->size() : text[0] == '\\' ? 2 : 1;
    in_text = in_text != (text[0] == '"');
    strict += word != words.end() ? "null" : text.substr(0, length);
    text.remove_prefix(std::min(length, text.size()));
  }
  return strict;
}

bool is_gbench_document(Json const& json) {
  return json.is_object() && json.contains("benchmarks") && !json.contains("format");
}

Results read_gbench_document(Json const& json) {
  auto const context = json.value("context", Json::object());
  Results results{.complete = true, .context = gbench_context(context)};
  auto const& rows = json["benchmarks"];
  require_json(rows.is_array(), "a list of benchmarks", rows);
  GbenchReader reader(context);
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

void align_gbench_names(std::vector<Results>& runs) {
  auto const own = std::ranges::find_if_not(runs, is_imported);
  auto const& model = own != runs.end() ? *own : runs.front();
  for (auto& run : runs) {
    if (&run == &model || !is_imported(run)) continue;
    std::multimap<std::string_view, Result const*> unmatched;
    for (auto const& result : model.results) {
      unmatched.emplace(result.original_name.empty() ? result.id : result.original_name, &result);
    }
    for (auto& result : run.results) {
      auto const found = unmatched.lower_bound(result.original_name);
      if (found == unmatched.end() || found->first != result.original_name) continue;
      auto const& namesake = *unmatched.extract(found).mapped();
      result.id = namesake.id;
      result.case_name = namesake.case_name;
      result.params = namesake.params;
    }
  }
}

}  // namespace benchdock::host
