// Formats times, statuses, verdicts and names as text.
#include "report/formatting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/id.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

/// Returns enough decimal places to tell a ratio from 1, and its interval's ends from each other.
int ratio_decimals(Interval const& ratio) {
  if (ratio.estimate >= 99.5) return 0;
  if (ratio.estimate >= 9.95) return 1;
  if (ratio.estimate > 0 && ratio.estimate < 0.1) return 1 - std::floor(std::log10(ratio.estimate));
  return std::abs(ratio.estimate - 1) < 0.05 ? 3 : 2;
}

}  // namespace

std::string format_result_time(Result const* result) {
  if (result == nullptr) return "-";
  auto const& time = result->time_ns;
  if (!time) return name_of(result->status);
  auto estimate = format_time(Nanoseconds(time->estimate));
  if (!time->has_ends() || time->estimate <= 0) return estimate;
  return estimate + " ± " + format_percent(time->relative_half_width());
}

std::string format_status(Result const& result) {
  std::string const status = name_of(result.status);
  return result.message.empty() ? status : status + ": " + result.message;
}

std::string format_factor(Interval const& ratio) {
  return fmt::format(
      fmt::runtime(ratio.has_ends() ? "{1:.{0}f}x [{2:.{0}f}, {3:.{0}f}]" : "{1:.{0}f}x"),
      ratio_decimals(ratio), ratio.estimate, ratio.low, ratio.high);
}

std::string format_verdict(Comparison const& comparison) {
  std::string verdict = name_of(comparison.verdict);
  if (!comparison.ratio) return verdict;
  auto ratio = *comparison.ratio;
  if (is_change(comparison.verdict) && ratio.estimate < 1) {
    ratio = {1 / ratio.estimate, 1 / ratio.high, 1 / ratio.low};
  }
  int const decimals = ratio_decimals(ratio);
  auto const factor = fmt::format("{:.{}f}x", ratio.estimate, decimals);
  if (comparison.verdict == Verdict::unsure) {
    verdict += ", " + factor;
  } else if (comparison.verdict != Verdict::same) {
    verdict = factor + " " + verdict;
  }
  if (!ratio.has_ends()) return verdict;
  return fmt::format("{} [{:.{}f}, {:.{}f}]", verdict, ratio.low, decimals, ratio.high, decimals);
}

std::string format_full_verdict(Comparison const& comparison) {
  auto text = format_verdict(comparison);
  if (comparison.ratio && !comparison.paired) text += " unpaired";
  if (!comparison.message.empty()) text += ": " + split(comparison.message, '\n').front();
  return text;
}

std::vector<std::string> fault_lines(Result const& result) {
  std::vector<std::string> lines;
  auto const add_block = [&](char const* title, std::vector<std::string> const& block) {
    if (!block.empty()) lines.emplace_back(title);
    for (auto const& line : block) lines.push_back("  " + line);
  };
  if (auto const& fault = result.fault) {
    if (!fault->phase.empty()) lines.push_back("phase: " + fault->phase);
    if (auto const output = trim(fault->output); !output.empty()) {
      add_block("the end of its output:", split(output, '\n'));
    }
    add_block("backtrace:", fault->backtrace);
  }
  if (!result.repeat.empty()) lines.push_back("to repeat it: " + result.repeat);
  return lines;
}

std::string full_name(Result const& result) { return full_name(result.id, result.side); }

std::string full_name(std::string const& id, std::string const& side) {
  return side.empty() ? id : id + " (" + side + ")";
}

std::string format_usage(Result const& result) {
  if (!result.user_time_ns || !result.system_time_ns || !result.peak_memory_bytes) return "";
  return fmt::format(
      "user {}, system {}, peak memory {}", format_time(Nanoseconds(*result.user_time_ns)),
      format_time(Nanoseconds(*result.system_time_ns)), format_bytes(*result.peak_memory_bytes));
}

Named<std::string> coordinates(Result const& result) {
  Named<std::string> all;
  if (result.variants == ranked_cases) all.emplace_back(ranked_cases, ranked_name(result));
  for (auto const& [name, value] : result.params) all.emplace_back(name, to_text(value));
  if (auto const suffix = std::string(settings_suffix(result.id)); !suffix.empty()) {
    all.emplace_back("@", suffix.substr(1));
  }
  return all;
}

std::string format_run_title(Context const& context) {
  std::vector<std::string> parts{context.date, context.label, context.host, context.cpu};
  std::erase(parts, "");
  return join(parts, ", ");
}

Context const& machine_of(Results const& run, Result const& result) {
  return result.machine ? run.machines.at(*result.machine) : run.context;
}

std::vector<std::string> run_warnings(Results const& run) {
  auto warnings = run.warnings;
  auto const is_unpaired = [](Comparison const& of) { return of.ratio && !of.paired; };
  auto const says_so = [](std::string const& text) { return text.find("unpaired") != text.npos; };
  if (std::ranges::any_of(run.comparisons, is_unpaired) &&
      std::ranges::none_of(warnings, says_so)) {
    warnings.emplace_back(
        "unpaired sides did not take turns, so their intervals do not cover the machine's drift");
  }
  return warnings;
}

}  // namespace benchdock::host
