// Shows errors with their places.
#include "manifest/problems.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/escape.hpp"
#include "base/text.hpp"

namespace benchdock::host {
namespace {

auto key_of(Place const& place) { return std::pair(place.source.get(), place.offset); }

}  // namespace

std::string describe(Problem const& problem) {
  auto const& [source, place_offset, line, length] = problem.place;
  std::string_view const text = source->text;
  if (text.empty()) return source->name + ": " + problem.message;

  auto const offset = std::min<std::size_t>(place_offset, text.size());
  auto before = text.substr(0, offset);
  before.remove_prefix(before.rfind('\n') + 1);
  auto const column = text_width(before) + 1;

  // A manifest in JSON may be one long line.
  constexpr std::size_t margin = 100;
  before.remove_prefix(before.size() - std::min(before.size(), margin));
  auto after = text.substr(offset, margin);
  after = after.substr(0, after.find('\n'));
  auto const lead = printable(before);
  auto const marked = std::max<std::size_t>(1, text_width(printable(after.substr(0, length))));
  return fmt::format("{}:{}:{}: {}\n{}{}\n{:{}}^{:~<{}}", source->name, line + 1, column,
                     problem.message, lead, printable(after), "", text_width(lead), "", marked - 1);
}

void Problems::add(Problem problem) {
  if (places_.insert(key_of(problem.place)).second) problems_.push_back(std::move(problem));
}

void Problems::add_common(std::vector<Problems> const& all) {
  for (auto const& problem : all.front().problems_) {
    auto const has_it = [&](Problems const& one) {
      return one.places_.contains(key_of(problem.place));
    };
    if (std::ranges::all_of(all, has_it)) add(problem);
  }
}

void Problems::raise_if_any() const {
  if (empty()) return;
  constexpr std::size_t most_shown = 200;
  auto sorted = problems_;
  std::ranges::stable_sort(sorted, {}, [](Problem const& problem) {
    return std::tie(problem.place.source->name, problem.place.offset);
  });
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < std::min(sorted.size(), most_shown); ++i) {
    lines.push_back(describe(sorted[i]));
  }
  if (sorted.size() > most_shown) {
    lines.push_back(fmt::format("and {} more errors", sorted.size() - most_shown));
  }
  throw PlacedError(join(lines, "\n"));
}

}  // namespace benchdock::host
