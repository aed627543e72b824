// The tables of `run` and `check`: one for each group of ranked variants. A case without variants
// gets one table, as does every case in `check`.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <set>

#include "model/metric_table.hpp"
#include "model/variants.hpp"
#include "report/formatting.hpp"
#include "report/metric_text.hpp"
#include "report/table_cells.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

/// The results that are shown together in one table.
using Block = std::vector<Result const*>;
using ComparisonsById = std::map<std::string_view, Comparison const*>;

/// Divides the results into tables, each sorted by rank. Cases stay in the order of their first
/// results, and so do the groups within a case.
std::vector<Block> blocks_of(Results const& run) {
  std::map<std::string, std::size_t> cases;
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> groups;
  std::map<std::pair<std::size_t, std::size_t>, Block> ordered;
  for (auto const& result : run.results) {
    auto const of_case = cases.try_emplace(shown_case(result), cases.size()).first->second;
    std::string_view const group = run.mode == Mode::check ? std::string_view() : result.group;
    auto const of_group = groups.try_emplace({of_case, group}, groups.size()).first->second;
    ordered[{of_case, of_group}].push_back(&result);
  }
  std::vector<Block> blocks;
  for (auto& [position, block] : ordered) {
    std::ranges::stable_sort(block, {}, [](Result const* result) {
      return result->rank.value_or(std::numeric_limits<std::int64_t>::max());
    });
    blocks.push_back(std::move(block));
  }
  return blocks;
}

struct Column {
  std::string title;
  std::function<std::string(Result const&)> text;
};

std::string count_or_nothing(std::optional<double> count) {
  return count ? format_count(*count) : "";
}

std::string time_or_nothing(std::optional<double> time_ns) {
  return time_ns ? format_time(Nanoseconds(*time_ns)) : "";
}

std::string share_of_peak(Result const& result) {
  auto const share = result.share_of_limit();
  return share ? format_percent(*share) : "";
}

/// A metric takes over the column that has its name, if there is one.
void add_metric_columns(Block const& block, std::vector<Column>& columns) {
  Named<std::map<Result const*, std::string>> cells;
  for (auto const* result : block) {
    for (auto const& [name, value] : shown_metrics(*result)) {
      if (name != peak_bytes_counter && name != peak_flops_counter)
        find_or_add(cells, name)[result] = format_metric(value);
    }
  }
  for (auto& [name, texts] : cells) {
    auto title = name == "allocated_bytes" ? "allocated" : name;
    if (find_builtin(name) != nullptr) {
      std::ranges::replace(title, '_', ' ');
      std::erase_if(columns, [&](Column const& column) { return column.title == title; });
    }
    columns.push_back({title, [all = std::move(texts)](Result const& of) {
                         return all.contains(&of) ? all.at(&of) : "";
                       }});
  }
}

/// Returns the columns for every measurement except the time. draw_grid leaves out any column that
/// no result fills.
std::vector<Column> measure_columns(Block const& block, bool concurrent) {
  std::string const total = concurrent ? "total " : "";
  std::vector<Column> columns{
      {"median", [](Result const& of) { return latency_time(of, &Latency::median_ns); }},
      {"p99", [](Result const& of) { return latency_time(of, &Latency::p99_ns); }},
      {"worst", [](Result const& of) { return latency_time(of, &Latency::worst_ns); }},
      {total + "items/s",
       [](Result const& of) { return count_or_nothing(of.per_second(of.items)); }},
      {total + "bytes/s",
       [](Result const& of) { return count_or_nothing(of.per_second(of.bytes)); }},
      {total + "FLOP/s",
       [](Result const& of) { return count_or_nothing(of.per_second(of.flops)); }},
      {"of peak", share_of_peak},
      {total + "calls/s",
       [concurrent](Result const& of) {
         return concurrent && !of.items ? count_or_nothing(of.per_second(1.0)) : "";
       }},
      {"user", [](Result const& of) { return time_or_nothing(of.user_time_ns); }},
      {"system", [](Result const& of) { return time_or_nothing(of.system_time_ns); }},
      {"peak memory", command_memory},
      {"dropped",
       [](Result const& of) {
         auto const dropped = of.dropped_iterations.value_or(0);
         return dropped > 0 ? format_count(dropped) : "";
       }},
      {"clock",
       [](Result const& of) { return of.clock == ClockKind::wall ? "" : name_of(of.clock); }}};
  add_metric_columns(block, columns);
  columns.push_back({"front", [](Result const& of) { return of.pareto == true ? "yes" : ""; }});
  return columns;
}

/// A block's parameters, split in two. Those with one value throughout go in the table's heading,
/// and the others get a column each.
struct Labels {
  std::string shared;
  std::vector<std::string> varying;
};

Labels labels_of(Block const& block) {
  Named<std::vector<std::string>> values;
  for (auto const* result : block) {
    for (auto const& [name, value] : coordinates(*result)) {
      if (find_named(values, name) == nullptr) values.emplace_back().first = name;
      find_named(values, name)->push_back(value);
    }
  }
  Labels labels;
  for (auto const& [name, all] : values) {
    if (std::ranges::count(all, all.front()) == std::ssize(block) &&
        !is_ranked_along(block.front()->variants, name)) {
      labels.shared += (name == "@" ? " @" : " " + name + ":") + all.front();
    } else {
      labels.varying.push_back(name);
    }
  }
  return labels;
}

std::string ranking_title(Block const& block, ComparisonsById const& comparisons) {
  for (auto const* result : block) {
    auto const found = comparisons.find(result->id);
    if (found == comparisons.end()) continue;
    auto const baseline = std::ranges::find(block, found->second->baseline, &Result::id);
    if (baseline == block.end()) return "against " + found->second->baseline;
    return "against " + shown_variant(**baseline);
  }
  return "";
}

Cell ranking_cell(Result const& result, ComparisonsById const& comparisons) {
  auto const found = comparisons.find(result.id);
  auto cell = found == comparisons.end() ? Cell{} : verdict_cell(*found->second);
  // A slower variant is not shown in red, because it is a finding and not a regression.
  if (cell.style == Style::red) cell.style = Style::plain;
  if (result.tied_with_best.value_or(false) && result.rank != 1) {
    cell.text += cell.text.empty() ? "tied with the best" : " (tied with the best)";
  }
  return cell;
}

Cell status_cell(Result const& result) {
  auto const style = is_failure(result.status)     ? Style::red
                     : result.status == Status::ok ? Style::green
                                                   : Style::dim;
  return {.text = split(format_status(result), '\n').front(), .style = style, .spills = true};
}

GridRow label_cells(Result const& result, Labels const& labels) {
  auto const values = coordinates(result);
  GridRow row;
  for (auto const& name : labels.varying) {
    auto const* const value = find_named(values, name);
    row.push_back({value != nullptr ? *value : "-", result.rank == 1 ? Style::bold : Style::plain});
  }
  return row;
}

std::string block_table(Block const& block, ComparisonsById const& comparisons, bool colour) {
  bool const concurrent =
      std::ranges::any_of(block, [](Result const* of) { return of->concurrency.has_value(); });
  auto const labels = labels_of(block);
  auto const columns = measure_columns(block, concurrent);

  GridRow header;
  for (auto const& name : labels.varying) {
    header.push_back({name == "@" ? "settings" : name == ranked_cases ? "case" : name, Style::dim});
  }
  header.push_back({concurrent ? "latency" : "time", Style::dim, Align::right});
  for (auto const& column : columns) header.push_back({column.title, Style::dim, Align::right});
  header.push_back({ranking_title(block, comparisons), Style::dim});

  std::vector<GridRow> rows{header};
  for (auto const* result : block) {
    auto& row = rows.emplace_back(label_cells(*result, labels));
    if (!result->time_ns) {
      row.push_back(status_cell(*result));
      continue;
    }
    row.push_back(time_cell(result));
    for (auto const& column : columns) row.push_back({column.text(*result), {}, Align::right});
    row.push_back(ranking_cell(*result, comparisons));
    if (auto const found = comparisons.find(result->id); found != comparisons.end()) {
      rows.push_back(advice_row(*found->second, 0));
    }
    if (result->profile) add_function_rows(profile_lines(*result->profile), 0, rows);
  }
  auto const& first = *block.front();
  auto const title = first.variants == ranked_cases
                         ? first.case_name.substr(0, first.case_name.find('/'))
                         : first.case_name;
  return paint(title, Style::bold, colour) +
         paint(labels.shared.empty() ? "" : "  " + labels.shared, Style::plain, colour) + "\n" +
         draw_grid(rows, colour);
}

}  // namespace

std::string case_tables(Results const& run, bool colour) {
  ComparisonsById comparisons;
  for (auto const& comparison : run.comparisons) comparisons[comparison.candidate] = &comparison;
  std::string text;
  std::set<std::pair<std::string, std::string>> failed;
  for (auto block : blocks_of(run)) {
    // Of those that were no finalists, only the first failure of each variant is worth a row.
    auto const dropped = std::erase_if(block, [&, first = block.front()](Result const* of) {
      bool const is_news =
          is_failure(of->status) && failed.emplace(shown_case(*of), variant_of(*of)).second;
      return of->finalist == false && of != first && !is_news;
    });
    text += block_table(block, comparisons, colour);
    if (dropped > 0)
      text += paint(fmt::format("  and {} more, which did not reach the final", dropped),
                    Style::dim, colour) +
              "\n";
    text += "\n";
  }
  return text;
}

}  // namespace benchdock::host
