// Collects diagnostics, and formats each with its source location.
#include "support/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/escape.hpp"
#include "support/text.hpp"

namespace benchdock::host {
namespace {

auto key_of(SourceLocation const& location) {
  return std::pair(location.source.get(), location.offset);
}

std::string_view line_before(SourceLocation const& location) {
  auto const before = std::string_view(location.source->text).substr(0, location.offset);
  return before.substr(before.rfind('\n') + 1);
}

}  // namespace

std::string place_of(SourceLocation const& location) {
  if (location.source->text.empty()) return location.source->name;
  return fmt::format("{}:{}:{}", location.source->name, location.line + 1,
                     text_width(line_before(location)) + 1);
}

std::string describe(Diagnostic const& diagnostic) {
  auto const& location = diagnostic.location;
  std::string_view const text = location.source->text;
  auto heading = place_of(location) + ": " + diagnostic.message;
  if (text.empty()) return heading;

  // Only the text near the error is shown, because a manifest in JSON may be one long line.
  constexpr std::size_t margin = 100;
  auto before = line_before(location);
  before.remove_prefix(before.size() - std::min(before.size(), margin));
  auto after = text.substr(std::min<std::size_t>(location.offset, text.size()), margin);
  after = after.substr(0, after.find('\n'));
  auto const lead = printable(before);
  auto const marked =
      std::max<std::size_t>(1, text_width(printable(after.substr(0, location.length))));
  return fmt::format("{}\n{}{}\n{:{}}^{:~<{}}", heading, lead, printable(after), "",
                     text_width(lead), "", marked - 1);
}

void Diagnostics::add(Diagnostic diagnostic) {
  if (locations_.insert(key_of(diagnostic.location)).second)
    diagnostics_.push_back(std::move(diagnostic));
}

void Diagnostics::warn(SourceLocation const& location, std::string message) {
  constexpr std::size_t max_warnings = 20;
  if (warnings_.size() >= max_warnings) return;
  auto const text = describe({location, std::move(message)});
  warnings_.insert(text.substr(0, text.find('\n')));
}

void Diagnostics::add_common(std::vector<Diagnostics> const& all) {
  for (auto const& diagnostic : all.front().diagnostics_) {
    auto const has_it = [&](Diagnostics const& one) {
      return one.locations_.contains(key_of(diagnostic.location));
    };
    if (std::ranges::all_of(all, has_it)) add(diagnostic);
  }
}

void Diagnostics::raise_if_any() const {
  if (empty()) return;
  constexpr std::size_t max_shown = 200;
  auto sorted = diagnostics_;
  std::ranges::stable_sort(sorted, {}, [](Diagnostic const& diagnostic) {
    return std::tie(diagnostic.location.source->name, diagnostic.location.offset);
  });
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < std::min(sorted.size(), max_shown); ++i) {
    lines.push_back(describe(sorted[i]));
  }
  if (sorted.size() > max_shown) {
    lines.push_back(fmt::format("and {} more errors", sorted.size() - max_shown));
  }
  throw DiagnosticError(join(lines, "\n"));
}

}  // namespace benchdock::host
