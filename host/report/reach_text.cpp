// A function is named once, however many files or overloads have it.
#include "report/reach_text.hpp"

#include <fmt/format.h>

#include "report/explanations.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

std::vector<std::string> names_in(std::vector<Change> const& changes) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (auto const& [function, object, file, reason] : changes) {
    if (!seen.insert(function + '\0' + file).second) continue;
    names.push_back(!function.empty() ? short_name(function)
                    : reason.empty()  ? file
                                      : fmt::format("{} ({})", file, reason));
  }
  return names;
}

std::string first_of(std::vector<std::string> names, std::size_t count) {
  auto const more = names.size() > count ? fmt::format(" and {} more", names.size() - count) : "";
  names.resize(std::min(names.size(), count));
  return join(names, ", ") + more;
}

}  // namespace

std::set<std::string> unchanged_instances(Results const& run) {
  std::set<std::string> unchanged;
  std::set<std::string> others;
  for (auto const& comparison : run.comparisons)
    (is_folded(comparison) ? unchanged : others).insert(comparison.baseline);
  std::erase_if(unchanged, [&](std::string const& id) { return others.contains(id); });
  return unchanged;
}

std::string unchanged_line(Results const& run) {
  auto const count = unchanged_instances(run).size();
  if (count == 0) return "";
  return count_of(count, "instance") + " unchanged: " + (count == 1 ? "it runs" : "they run") +
         " no changed code, and " + (count == 1 ? "reads" : "read") + " no changed file";
}

std::string not_benchmarked_line(Results const& run) {
  if (!run.not_benchmarked || run.not_benchmarked->empty()) return "";
  return "changed, but run by no benchmark: " + first_of(names_in(*run.not_benchmarked), 8);
}

std::string reached_by_line(std::vector<Change> const& changes) {
  return changes.empty() ? "" : "reached by " + first_of(names_in(changes), 3);
}

std::size_t count_not_benchmarked(Results const& run) {
  return run.not_benchmarked ? names_in(*run.not_benchmarked).size() : 0;
}

}  // namespace benchdock::host
