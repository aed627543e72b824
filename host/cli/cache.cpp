// The `cache` command.
#include "engine/cache.hpp"

#include <fmt/chrono.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/options.hpp"
#include "report/grid.hpp"
#include "support/escape.hpp"
#include "support/text.hpp"
#include "support/units.hpp"

namespace benchdock::host {
namespace {

std::string total_of(std::vector<CacheEntry> const& entries) {
  double bytes = 0;
  for (auto const& entry : entries) bytes += entry.bytes;
  return count_of(entries.size(), "build") + ", " + format_bytes(bytes);
}

std::string cache_table(std::vector<CacheEntry> const& entries) {
  if (entries.empty()) return "the cache is empty\n";
  std::vector<GridRow> rows{
      {{"size", Style::dim, Align::right}, {"last used", Style::dim}, {"build", Style::dim}}};
  for (auto const& entry : entries) {
    auto const used =
        std::chrono::system_clock::to_time_t(std::chrono::file_clock::to_sys(entry.last_used));
    std::tm local{};
    ::localtime_r(&used, &local);
    rows.push_back({{format_bytes(entry.bytes), Style::plain, Align::right},
                    {fmt::format("{:%Y-%m-%d %H:%M}", local)},
                    {entry.description}});
  }
  return draw_grid(rows, stdout_wants_colour()) + "\n" + total_of(entries) + ", in " +
         printable(entries.front().folder.parent_path().string()) + "\n";
}

}  // namespace

int cache_command(Invocation const& invocation) {
  require_words(invocation, 1, 1, "list or clean");
  auto const& action = invocation.words[0];
  if (action == "list") {
    print_to_stdout(cache_table(list_cache()));
  } else if (action == "clean") {
    auto const removed = clean_cache();
    auto const kept = list_cache();
    print_to_stdout("removed " + total_of(removed) +
                    (kept.empty() ? "" : "; still in use: " + total_of(kept)) + "\n");
  } else {
    throw InputError("expected list or clean, found " + in_quotes(action));
  }
  return exit_ok;
}

}  // namespace benchdock::host
