// The history of the format is that of src/json_reporter.cc in Google Benchmark.
#include "store/gbench_rows.hpp"

#include <map>

namespace benchdock::host {
namespace {

/// These two pass over a value of the wrong type, which the reader then reports with its place.
std::string text_in(Json const& row, char const* key) {
  return row.contains(key) && row[key].is_string() ? row[key].get<std::string>() : "";
}

std::optional<double> number_in(Json const& row, char const* key) {
  return row.contains(key) && row[key].is_number() ? std::optional(row[key].get<double>())
                                                   : std::nullopt;
}

}  // namespace

void mark_old_aggregates(Json& rows) {
  std::map<std::string, Json const*> unmarked;
  for (auto const& row : rows) {
    if (row.is_object() && !row.contains("run_type")) unmarked[text_in(row, "name")] = &row;
  }
  // A user's own BM_mean has no BM_stddev beside it, or one with another count of iterations.
  auto const has_aggregates = [&](std::string const& name) {
    auto const mean = unmarked.find(name + "_mean");
    auto const deviation = unmarked.find(name + "_stddev");
    if (mean == unmarked.end() || deviation == unmarked.end()) return false;
    auto const count = number_in(*deviation->second, "iterations");
    return count == 0 || count == number_in(*mean->second, "iterations");
  };

  std::string current;  // the benchmark whose aggregates are being passed
  for (auto& row : rows) {
    auto const name = text_in(row, "name");
    if (name.empty() || row.contains("run_type")) continue;
    auto const stem = name.substr(0, name.rfind('_'));
    if (name.ends_with("_mean") && has_aggregates(stem)) current = stem;
    // The median, the deviation and any statistics of the user's own follow the mean.
    if (!name.starts_with(current + "_") || has_aggregates(name)) current.clear();
    bool const is_complexity = (name.ends_with("_BigO") || name.ends_with("_RMS")) &&
                               number_in(row, "iterations").value_or(0) == 0;
    if (current.empty() && !is_complexity) continue;
    auto const& owner = current.empty() ? stem : current;
    row["run_type"] = "aggregate";
    row["run_name"] = owner;
    row["aggregate_name"] = name.substr(owner.size() + 1);
  }
}

detail::GbenchName parse_row_name(std::string const& name, Json const& row) {
  auto parts = detail::parse_gbench_name(name);
  // All that stands before an argument is an argument too.
  auto const take_as_argument = [&](char const* option) {
    auto const end = name.find('/', name.rfind(option) + 1);
    parts = detail::parse_gbench_name(name, std::min(end, name.size()));
  };
  auto const contradicts = [&](char const* key, double claimed) {
    auto const found = number_in(row, key).value_or(0);
    return found > 0 && found != claimed;
  };
  if (parts.threads && contradicts("threads", *parts.threads)) take_as_argument("/threads:");
  if (parts.repeats && contradicts("repetitions", *parts.repeats)) take_as_argument("/repeats:");
  if (parts.iterations && text_in(row, "run_type") != "aggregate" &&
      contradicts("iterations", 1.0 * *parts.iterations * parts.threads.value_or(1)))
    take_as_argument("/iterations:");
  return parts;
}

ThreadedTime threaded_time_of(Json const& context, Json const& rows) {
  // Both keys came with 1.8.4.
  if (!context.contains("library_version") && !context.contains("json_schema_version"))
    return ThreadedTime::divided;
  auto version = text_in(context, "library_version");
  if (version.starts_with('v')) version.erase(0, 1);
  if (version.starts_with("1.8.")) return ThreadedTime::divided;
  // The key aslr_enabled came after 1.9.2.
  if (version.starts_with("1.9.") || version.starts_with("benchdock") ||
      context.contains("aslr_enabled"))
    return ThreadedTime::latency;

  // A build without git tags has an empty version, or 0.0.0. But a thread cannot use more CPU time
  // than passes.
  auto const is_divided = [](Json const& row) {
    return number_in(row, "threads") > 1 && text_in(row, "run_type") != "aggregate" &&
           text_in(row, "name").find("/process_time") == std::string::npos &&
           text_in(row, "name").find("/manual_time") == std::string::npos &&
           number_in(row, "cpu_time") > 1.2 * number_in(row, "real_time").value_or(0);
  };
  return std::ranges::any_of(rows, is_divided) ? ThreadedTime::divided : ThreadedTime::unknown;
}

}  // namespace benchdock::host
