// The results file has all causes and functions; a report shows only the first few.
#include "report/explanations.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/growth.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {

std::string short_name(std::string const& name) {
  constexpr std::size_t max_length = 60;
  if (name.size() <= max_length) return name;
  std::string outer;
  int depth = 0;
  for (char const c : name) {
    if (c == '>' && depth > 0) --depth;
    if (depth == 0) outer += c;
    if (c == '<' && !outer.ends_with("operator<") && !outer.ends_with("operator<<")) ++depth;
  }
  return outer.size() <= max_length ? outer : outer.substr(0, max_length - 3) + "...";
}

namespace {

constexpr std::size_t max_function_lines = 5;

std::string place_of(std::string const& file, std::int64_t line, std::string const& object) {
  if (file.empty()) return object;
  return (file.starts_with("/usr/") ? Path(file).filename().string() : file) +
         (line > 0 ? ":" + std::to_string(line) : "");
}

/// The ends have the unit of the estimate.
std::string format_difference(Interval const& difference) {
  auto const size = std::abs(difference.estimate);
  auto const unit = size >= 999.5e6 ? 1e9 : size >= 999.5e3 ? 1e6 : size >= 999.5 ? 1e3 : 1;
  auto const digits = size / unit >= 99.95 ? 0 : size / unit >= 9.995 ? 1 : 2;
  return fmt::format("{}{} [{:.{}f}, {:.{}f}]", difference.estimate < 0 ? "-" : "+",
                     format_time(Nanoseconds(size)), difference.low / unit, digits,
                     difference.high / unit, digits);
}

std::string note_on(Cause const& cause) {
  if (auto const& origin = cause.origin) {
    return fmt::format("from {} at {}, whose code changed", short_name(origin->function),
                       place_of(origin->file, origin->line.value_or(0), ""));
  }
  if (cause.code == CodeChange::unknown) return "its file changed";
  if (!cause.replaces.empty()) return "in place of " + short_name(cause.replaces);
  if (cause.code != CodeChange::same) return std::string("code ") + name_of(cause.code);
  return cause.caller.empty() ? "same code" : "same code, called from " + short_name(cause.caller);
}

}  // namespace

std::vector<FunctionLine> cause_lines(std::vector<Cause> const& causes) {
  if (causes.empty())
    return {{.note = "no function stands out; the change is small, or is spread over many"}};
  std::vector<FunctionLine> lines;
  for (auto const& cause : std::span(causes).first(std::min(causes.size(), max_function_lines))) {
    lines.push_back({format_difference(cause.difference_ns), short_name(cause.function),
                     place_of(cause.file, cause.line.value_or(0), cause.object), note_on(cause)});
  }
  return lines;
}

std::vector<FunctionLine> profile_lines(Profile const& profile) {
  constexpr double min_share = 0.02;
  double total = 0;
  for (auto const& function : profile.functions) total += function.self_ns;
  std::vector<FunctionLine> lines;
  for (auto const& function : profile.functions) {
    if (lines.size() == max_function_lines || !(function.self_ns > min_share * total)) break;
    lines.push_back({fmt::format("{:.0f}%", 100 * function.self_ns / total),
                     short_name(function.name),
                     place_of(function.file, function.line, function.object)});
  }
  return lines;
}

std::string as_text(FunctionLine const& line) {
  std::vector parts{line.amount, line.function, line.place, line.note};
  std::erase(parts, "");
  return join(parts, "  ");
}

std::string format_latency(Latency const& latency) {
  return fmt::format("median {}, p99 {}, worst {}", format_time(Nanoseconds(latency.median_ns)),
                     format_time(Nanoseconds(latency.p99_ns)),
                     format_time(Nanoseconds(latency.worst_ns)));
}

Named<std::vector<std::string>> sweep_notes(Results const& run) {
  Named<std::vector<std::string>> notes;
  for (auto const& sweep : read_sweeps(run)) {
    auto& lines =
        notes
            .emplace_back(sweep.case_name + (sweep.others.empty() ? "" : " " + sweep.others) +
                              ", along " + sweep.param,
                          std::vector<std::string>{})
            .second;
    Named<std::vector<std::string>> by_growth;
    for (auto const& [name, growth] : sweep.growths) {
      if (find_named(by_growth, growth) == nullptr) by_growth.emplace_back().first = growth;
      find_named(by_growth, growth)->push_back(name);
    }
    for (auto const& [growth, names] : by_growth) {
      auto const who = join(names, ", ");
      lines.push_back((growth == "1" ? "the time is constant" : "the time grows as " + growth) +
                      (who.empty() ? "" : " for " + who));
    }
    for (auto const& [winner, loser, after, before] : sweep.overtakings)
      lines.push_back(fmt::format("{} overtakes {} between {} and {}", winner, loser,
                                  plain_decimal(after), plain_decimal(before)));
  }
  return notes;
}

}  // namespace benchdock::host
